#pragma once

#include <string>

namespace carom::inline parts {

/// The file that a part file in `folder` means by `written`: a buffer, a material library or another STEP file.
/// A stranger's file must not make geometry of the user's private ones, so this throws Error for a file that lies
/// outside `folder` and is not named as one of those three.
std::string find_side_file(const std::string& folder, const std::string& written);

} // namespace carom::inline parts
