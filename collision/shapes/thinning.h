#pragma once

#include <carom/shape_table.h>

#include <span>

namespace carom {

/// Moves to the front those of a face's contacts that are needed to hold it, and returns how many they are: all of up
/// to four, and else four to twelve. A body would rock into a corner that was left out, so none is unless it lies near
/// the outline of the rest. `size` is the pair's, and points whose separations differ by less than `level` for each
/// metre between them are equally near.
std::size_t thin_out(std::span<Contact> contacts, double size, double level);

} // namespace carom
