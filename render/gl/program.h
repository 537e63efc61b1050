#pragma once

#include <glm/fwd.hpp>

#include <string_view>

namespace carom::inline render {

/// Owns a linked shader program.
class GlProgram {
public:
    /// Builds it from two files of shaders/, such as "mesh.vert" and "mesh.frag". The files have no #version line:
    /// GLSL 3.30 is put first, then `prelude` (for #defines and generated code). A line `#include "name.glsl"` brings
    /// in another file of shaders/. Throws Error with the compiler's log.
    GlProgram(std::string_view vertex_file, std::string_view fragment_file, std::string_view prelude = {});
    GlProgram(GlProgram&& other) noexcept;
    GlProgram& operator=(GlProgram&& other) noexcept;
    ~GlProgram();

    unsigned name() const { return name_; }
    void use() const;

    /// These set a uniform of the program, which must be in use. One that the shader lacks is ignored.
    void set(const char* uniform, int value) const;
    void set(const char* uniform, float value) const;
    void set(const char* uniform, const glm::vec2& value) const;
    void set(const char* uniform, const glm::vec3& value) const;
    void set(const char* uniform, const glm::vec4& value) const;
    void set(const char* uniform, const glm::mat3& value) const;
    void set(const char* uniform, const glm::mat4& value) const;

private:
    unsigned name_ = 0;
};

} // namespace carom::inline render
