#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace carom::inline render {

/// How much of each pixel the letters cover, row by row from the top.
struct TextBitmap {
    int width = 0, height = 0;
    std::vector<std::uint8_t> coverage;
};

/// Sets text in the system's copy of the typeface.
class Lettering {
public:
    static constexpr int line_height = 96; ///< Pixels.
    static constexpr std::size_t max_lines = 16, max_line_length = 80;

    Lettering();
    ~Lettering();

    /// Each line is centred, and what is past the limits is left out. Empty if the system has no font.
    TextBitmap set(std::string_view utf8) const;

private:
    struct Font;
    std::unique_ptr<Font> font_;
};

} // namespace carom::inline render
