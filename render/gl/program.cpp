#include "render/gl/program.h"

#include <carom/error.h>

#include <epoxy/gl.h>
#include <fmt/core.h>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <array>
#include <span>
#include <string>
#include <utility>

namespace carom {
std::span<const std::pair<std::string_view, std::string_view>> embedded_shaders();
}

namespace carom::inline render {

namespace {

std::string_view shader_file(std::string_view name) {
    for (const auto& [file, text] : embedded_shaders())
        if (file == name)
            return text;
    throw Error(fmt::format("there is no shader named {}", name));
}

std::string with_includes(std::string_view text) {
    constexpr std::string_view directive = "#include \"";
    std::string result;
    for (std::size_t at = 0; (at = text.find(directive)) != std::string_view::npos;) {
        const std::size_t begin = at + directive.size(), end = text.find('"', begin);
        result += text.substr(0, at);
        result += with_includes(shader_file(text.substr(begin, end - begin)));
        text.remove_prefix(end + 1);
    }
    return result += text;
}

/// One compiled stage. A program that it is attached to keeps it alive after this is gone.
class Stage {
public:
    Stage(GLenum type, std::string_view file, std::string_view prelude) {
        const std::string source = fmt::format("#version 330 core\n#define VERTEX_STAGE {:d}\n{}\n{}",
                                               type == GL_VERTEX_SHADER, prelude, with_includes(shader_file(file)));
        const char* text = source.c_str();
        name_ = glCreateShader(type);
        glShaderSource(name_, 1, &text, nullptr);
        glCompileShader(name_);
    }
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() { glDeleteShader(name_); }

    GLuint name() const { return name_; }
    std::string log() const {
        std::array<char, 2048> text{};
        glGetShaderInfoLog(name_, text.size(), nullptr, text.data());
        return text.data();
    }

private:
    GLuint name_;
};

} // namespace

GlProgram::GlProgram(std::string_view vertex_file, std::string_view fragment_file, std::string_view prelude) {
    const Stage vertex(GL_VERTEX_SHADER, vertex_file, prelude), fragment(GL_FRAGMENT_SHADER, fragment_file, prelude);
    name_ = glCreateProgram();
    glAttachShader(name_, vertex.name());
    glAttachShader(name_, fragment.name());
    glLinkProgram(name_);
    GLint linked = GL_FALSE;
    glGetProgramiv(name_, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE)
        return;
    std::array<char, 2048> log{};
    glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
    glDeleteProgram(name_);
    throw Error(fmt::format("OpenGL refused the shaders {} and {}:\n{}{}{}", vertex_file, fragment_file, vertex.log(),
                            fragment.log(), log.data()));
}

GlProgram::GlProgram(GlProgram&& other) noexcept : name_(std::exchange(other.name_, 0)) {}

GlProgram& GlProgram::operator=(GlProgram&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
}

GlProgram::~GlProgram() {
    if (name_ != 0)
        glDeleteProgram(name_);
}

void GlProgram::use() const {
    glUseProgram(name_);
}

void GlProgram::set(const char* uniform, int value) const {
    glUniform1i(glGetUniformLocation(name_, uniform), value);
}

void GlProgram::set(const char* uniform, float value) const {
    glUniform1f(glGetUniformLocation(name_, uniform), value);
}

void GlProgram::set(const char* uniform, const glm::vec2& value) const {
    glUniform2fv(glGetUniformLocation(name_, uniform), 1, &value.x);
}

void GlProgram::set(const char* uniform, const glm::vec3& value) const {
    glUniform3fv(glGetUniformLocation(name_, uniform), 1, &value.x);
}

void GlProgram::set(const char* uniform, const glm::vec4& value) const {
    glUniform4fv(glGetUniformLocation(name_, uniform), 1, &value.x);
}

void GlProgram::set(const char* uniform, const glm::mat3& value) const {
    glUniformMatrix3fv(glGetUniformLocation(name_, uniform), 1, GL_FALSE, &value[0].x);
}

void GlProgram::set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(glGetUniformLocation(name_, uniform), 1, GL_FALSE, &value[0].x);
}

} // namespace carom::inline render
