#pragma once

#include "scenes/document/command.h"
#include "scenes/format/table_readers.h"
#include "scenes/format/table_writers.h"

namespace carom::inline scenes {

/// A command as a recording holds it: its kind under the key `command`, then its members.
TomlFields command_fields(const Command& command, const WriteContext& context);

/// The table may also hold the key `tick`.
Command read_command(const TomlTable& table, ReadContext& context);

} // namespace carom::inline scenes
