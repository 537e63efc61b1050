#pragma once

#include "scenes/format/table_readers.h"
#include "scenes/format/toml_writer.h"
#include "scenes/simulation/command.h"

namespace carom {

/// A command as a recording holds it: its kind under the key `command`, then its members.
TomlFields command_fields(const Command& command, const std::string& folder);

/// The table may also hold the key `tick`.
Command read_command(const TomlTable& table, ReadContext& context);

} // namespace carom
