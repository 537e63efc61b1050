#pragma once

#include <string>

namespace carom {

/// Where a file of the project, such as "tests/fixtures/bracket.step", is.
std::string source_path(const std::string& relative);

} // namespace carom
