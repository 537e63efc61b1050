#pragma once

#include <carom/math.h>

#include <concepts>
#include <string>
#include <string_view>

namespace carom::inline io {

class OutputFile;

/// Streams compact JSON, placing the commas itself:
///     json.begin_object().field("name", name).field("position", position).key("parts").begin_array();
/// Doubles read back to the same bits; NaN and infinity become null. Strings always come out as valid UTF-8.
/// Closing the outermost object or array ends the line.
class JsonWriter {
public:
    explicit JsonWriter(OutputFile& output) : file_{&output} {}
    /// Appends to `output`.
    explicit JsonWriter(std::string& output) : string_{&output} {}

    JsonWriter& begin_object() { return open("{"); }
    JsonWriter& end_object() { return close("}"); }
    JsonWriter& begin_array() { return open("["); }
    JsonWriter& end_array() { return close("]"); }
    JsonWriter& key(std::string_view name);
    /// Starts the next key or value on a new line, so that long lists suit line-based tools.
    JsonWriter& new_line();

    JsonWriter& null() { return literal("null"); }
    JsonWriter& value(bool flag) { return literal(flag ? "true" : "false"); }
    JsonWriter& value(double number);
    template <std::integral Integer>
    JsonWriter& value(Integer number) {
        return literal(std::to_string(number));
    }
    JsonWriter& value(std::string_view text);
    JsonWriter& value(const char* text) { return value(std::string_view{text}); }
    JsonWriter& value(const Vec3& v);   ///< [x, y, z]
    JsonWriter& value(const Quat& q);   ///< [w, x, y, z]
    JsonWriter& value(const Aabb& box); ///< [min, max]

    /// An array of anything that value() takes.
    template <class Range>
    JsonWriter& array(const Range& items) {
        begin_array();
        for (const auto& item : items)
            value(item);
        return end_array();
    }
    template <class Value>
    JsonWriter& field(std::string_view name, const Value& item) {
        return key(name).value(item);
    }

private:
    JsonWriter& open(std::string_view bracket);
    JsonWriter& close(std::string_view bracket);
    JsonWriter& literal(std::string_view text);
    void put(std::string_view text);

    OutputFile* file_ = nullptr;
    std::string* string_ = nullptr;
    int depth_ = 0;
    bool needs_comma_ = false;
    bool needs_line_ = false;
};

} // namespace carom::inline io
