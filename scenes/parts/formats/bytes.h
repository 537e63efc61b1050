#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

namespace carom::inline parts {

/// The number stored at `bytes`, which need not be aligned.
template <class Number>
Number load_number(const char* bytes, std::endian order = std::endian::little) {
    char copy[sizeof(Number)];
    std::memcpy(copy, bytes, sizeof copy);
    if (order != std::endian::native)
        std::reverse(copy, copy + sizeof copy);
    return std::bit_cast<Number>(copy);
}

/// Appends a number, little-endian.
template <class Number>
void store_number(std::string& bytes, Number number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    if constexpr (std::endian::native != std::endian::little)
        std::reverse(bytes.end() - sizeof number, bytes.end());
}

} // namespace carom::inline parts
