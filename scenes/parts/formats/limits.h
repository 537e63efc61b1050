#pragma once

#include "scenes/io/input_file.h"

/// What part files may hold. Counts are for all the files of one load, with repeated instances expanded.
namespace carom::part_limits {

inline constexpr std::size_t file_bytes = 2048 * mebibyte;
inline constexpr std::size_t unpacked_bytes = 1024 * mebibyte; ///< Of one compressed file.
inline constexpr std::size_t always_unpacked_bytes = 32 * mebibyte;
inline constexpr std::size_t expansion = 200; ///< Beyond those bytes, times the size of the archive.
inline constexpr std::size_t parts = 100'000;
inline constexpr std::size_t triangles = 40'000'000;
inline constexpr std::size_t vertices = 3 * triangles;
inline constexpr std::size_t polygon_corners = 20'000;
inline constexpr std::size_t nesting = 100;         ///< Levels of subassembly.
inline constexpr std::size_t nodes = 10 * parts;    ///< Parts, subassemblies and empty nodes in one file.
inline constexpr std::size_t name_characters = 200; ///< Longer names are cut short.
inline constexpr double coordinate = 1e12;

} // namespace carom::part_limits
