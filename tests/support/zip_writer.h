#pragma once

#include "scenes/parts/formats/bytes.h"

#include <cstdint>
#include <vector>

namespace carom {

inline std::uint32_t zip_checksum(std::string_view bytes) {
    std::uint32_t crc = ~0U;
    for (const unsigned char byte : bytes) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit)
            crc = (crc >> 1U) ^ (0xedb88320U * (crc & 1U));
    }
    return ~crc;
}

/// A ZIP archive of these names and contents, uncompressed.
inline std::string zip_of(const std::vector<std::pair<std::string, std::string>>& entries) {
    std::string archive, directory;
    for (const auto& [name, content] : entries) {
        std::string fields{"\x0a\0\0\0\0\0\0\0\x21\0", 10}; // version, flags, method, time, date
        store_number(fields, zip_checksum(content));
        store_number(fields, static_cast<std::uint32_t>(content.size()));
        store_number(fields, static_cast<std::uint32_t>(content.size()));
        store_number(fields, static_cast<std::uint32_t>(name.size())); // and no extra field
        directory += std::string{"PK\1\2\x0a\0", 6} + fields + std::string(10, '\0');
        store_number(directory, static_cast<std::uint32_t>(archive.size()));
        directory += name;
        archive += "PK\3\4" + fields + name + content;
    }
    std::string end{"PK\5\6\0\0\0\0", 8};
    store_number(end, static_cast<std::uint32_t>(entries.size() * 0x10001)); // on this disk, and in all
    store_number(end, static_cast<std::uint32_t>(directory.size()));
    store_number(end, static_cast<std::uint32_t>(archive.size()));
    return archive + directory + end + std::string(2, '\0');
}

} // namespace carom
