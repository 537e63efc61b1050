#include "render/picture/lettering.h"

#include "render/picture/font_file.h"

#include <stb_truetype.h>

#include <algorithm>
#include <bit>
#include <fstream>

namespace carom::inline render {
namespace {

constexpr int padding = 8;

std::vector<std::u32string> decode_lines(std::string_view utf8) {
    std::vector<std::u32string> lines(1);
    for (const unsigned char byte : utf8) {
        std::u32string& line = lines.back();
        const int marks = std::countl_one(byte);
        if (byte == '\n')
            lines.emplace_back();
        else if (marks != 1)
            line.push_back(byte & (0x7fU >> marks));
        else if (!line.empty())
            line.back() = (line.back() << 6U | (byte & 0x3fU)) & 0x1fffffU;
    }
    lines.resize(std::min(lines.size(), Lettering::max_lines));
    for (std::u32string& line : lines)
        line.resize(std::min(line.size(), Lettering::max_line_length));
    return lines;
}

} // namespace

struct Lettering::Font {
    std::vector<unsigned char> file;
    stbtt_fontinfo info{};
    float scale = 0;
    int ascent = 0;

    int own_advance(char32_t letter) const {
        int units = 0;
        stbtt_GetCodepointHMetrics(&info, static_cast<int>(letter), &units, nullptr);
        return static_cast<int>(scale * static_cast<float>(units));
    }
    /// All digits take the same room, so that a running clock does not jiggle.
    int advance(char32_t letter) const { return own_advance(letter >= '0' && letter <= '9' ? '0' : letter); }

    int width(const std::u32string& line) const {
        int sum = 0;
        for (const char32_t letter : line)
            sum += advance(letter);
        return sum;
    }

    void stamp(TextBitmap& bitmap, char32_t letter, int x, int baseline) const {
        int width = 0, height = 0, left = 0, top = 0;
        const auto release = [](unsigned char* pixels) { stbtt_FreeBitmap(pixels, nullptr); };
        const std::unique_ptr<unsigned char, decltype(release)> glyph(
            stbtt_GetCodepointBitmap(&info, scale, scale, static_cast<int>(letter), &width, &height, &left, &top));
        left += x + (advance(letter) - own_advance(letter)) / 2;
        top += baseline;
        for (int row = std::max(0, -top); row < std::min(height, bitmap.height - top); ++row)
            for (int column = std::max(0, -left); column < std::min(width, bitmap.width - left); ++column) {
                std::uint8_t& pixel = bitmap.coverage[(top + row) * bitmap.width + left + column];
                pixel = std::max(pixel, glyph.get()[row * width + column]);
            }
    }
};

Lettering::Lettering() {
    std::ifstream stream(find_font_file(Typeface::bold), std::ios::binary);
    auto font = std::make_unique<Font>();
    font->file.assign(std::istreambuf_iterator<char>(stream), {});
    const int start = font->file.empty() ? -1 : stbtt_GetFontOffsetForIndex(font->file.data(), 0);
    if (start < 0 || stbtt_InitFont(&font->info, font->file.data(), start) == 0)
        return;
    font->scale = stbtt_ScaleForPixelHeight(&font->info, line_height);
    stbtt_GetFontVMetrics(&font->info, &font->ascent, nullptr, nullptr);
    font->ascent = static_cast<int>(font->scale * static_cast<float>(font->ascent));
    font_ = std::move(font);
}

Lettering::~Lettering() = default;

TextBitmap Lettering::set(std::string_view utf8) const {
    if (!font_)
        return {};
    const std::vector<std::u32string> lines = decode_lines(utf8);
    TextBitmap bitmap{0, static_cast<int>(lines.size()) * line_height + 2 * padding};
    for (const std::u32string& line : lines)
        bitmap.width = std::max(bitmap.width, font_->width(line) + 2 * padding);
    bitmap.coverage = std::vector<std::uint8_t>(static_cast<std::size_t>(bitmap.width) * bitmap.height);
    int baseline = padding + font_->ascent;
    for (const std::u32string& line : lines) {
        int x = (bitmap.width - font_->width(line)) / 2;
        for (const char32_t letter : line) {
            font_->stamp(bitmap, letter, x, baseline);
            x += font_->advance(letter);
        }
        baseline += line_height;
    }
    return bitmap;
}

} // namespace carom::inline render
