#include "scenes/io/unicode.h"

#include <algorithm>

namespace carom {
namespace {

constexpr char32_t replacement = 0xfffd;

bool is_surrogate(char32_t code) {
    return code >= 0xd800 && code <= 0xdfff;
}

char32_t from_windows_1252(unsigned char byte) {
    // It differs from Latin-1 in these 32 places alone.
    constexpr std::u16string_view differences = u"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
    static_assert(differences.size() == 32);
    return byte >= 0x80 && byte < 0xa0 ? differences[byte - 0x80U] : byte;
}

} // namespace

void append_utf8(std::string& text, char32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const unsigned trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((0xff80U >> trailing) | (code >> (6 * trailing)));
    for (unsigned i = trailing; i-- > 0;)
        text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
}

char32_t take_character(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0xc2 || lead > 0xf4)
        return from_windows_1252(lead);

    const unsigned trailing = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    char32_t code = lead & (0x3fU >> trailing);
    for (unsigned i = 0; i < trailing; ++i) {
        if (i == text.size() || (text[i] & 0xc0) != 0x80)
            return from_windows_1252(lead);
        code = (code << 6U) | (text[i] & 0x3f);
    }
    constexpr char32_t least_for_length[] = {0, 0x80, 0x800, 0x10000};
    if (code < least_for_length[trailing] || code > 0x10ffff || is_surrogate(code))
        return from_windows_1252(lead);
    text.remove_prefix(trailing);
    return code;
}

std::string utf16_to_utf8(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t i) -> char32_t {
        const auto first = static_cast<unsigned char>(bytes[2 * i]);
        const auto second = static_cast<unsigned char>(bytes[2 * i + 1]);
        return big_endian ? first * 256U + second : second * 256U + first;
    };
    const std::size_t count = bytes.size() / 2;
    std::string text;
    text.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        char32_t code = unit(i);
        if (code >> 10U == 0x36 && i + 1 < count && unit(i + 1) >> 10U == 0x37)
            code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(++i) & 0x3ffU);
        append_utf8(text, is_surrogate(code) ? replacement : code);
    }
    if (bytes.size() % 2 != 0)
        append_utf8(text, replacement);
    return text;
}

bool is_ascii(std::string_view text) {
    return std::all_of(text.begin(), text.end(), [](char c) { return (c & 0x80) == 0; });
}

} // namespace carom
