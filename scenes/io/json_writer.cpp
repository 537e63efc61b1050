#include "scenes/io/json_writer.h"

#include "scenes/io/output_file.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <charconv>

namespace carom::inline io {
namespace {

std::string json_string(std::string_view text) {
    std::string result = "\"";
    for (const char c : valid_utf8(text)) {
        if (static_cast<unsigned char>(c) < 0x20)
            result += fmt::format("\\u{:04x}", static_cast<int>(c));
        else
            result.append(c == '"' || c == '\\', '\\') += c;
    }
    return result += '"';
}

} // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
    literal(json_string(name));
    put(":");
    needs_comma_ = false;
    return *this;
}

JsonWriter& JsonWriter::new_line() {
    needs_line_ = true;
    return *this;
}

JsonWriter& JsonWriter::value(double number) {
    if (!std::isfinite(number))
        return null();
    // Readers take "-0" for the integer zero, and lose its sign.
    if (number == 0 && std::signbit(number))
        return literal("-0.0");
    char digits[32];
    return literal({digits, std::to_chars(digits, digits + sizeof digits, number).ptr});
}

JsonWriter& JsonWriter::value(std::string_view text) {
    return literal(json_string(text));
}

JsonWriter& JsonWriter::value(const Vec3& v) {
    return begin_array().value(v.x).value(v.y).value(v.z).end_array();
}

JsonWriter& JsonWriter::value(const Quat& q) {
    return begin_array().value(q.w).value(q.x).value(q.y).value(q.z).end_array();
}

JsonWriter& JsonWriter::value(const Aabb& box) {
    return begin_array().value(box.min).value(box.max).end_array();
}

JsonWriter& JsonWriter::open(std::string_view bracket) {
    literal(bracket);
    needs_comma_ = false;
    ++depth_;
    return *this;
}

JsonWriter& JsonWriter::close(std::string_view bracket) {
    put(bracket);
    needs_comma_ = --depth_ > 0;
    if (depth_ == 0)
        put("\n");
    return *this;
}

JsonWriter& JsonWriter::literal(std::string_view text) {
    if (needs_comma_)
        put(",");
    if (needs_line_)
        put("\n");
    put(text);
    needs_comma_ = true;
    needs_line_ = false;
    return *this;
}

void JsonWriter::put(std::string_view text) {
    if (file_)
        file_->write(text);
    else
        *string_ += text;
}

} // namespace carom::inline io
