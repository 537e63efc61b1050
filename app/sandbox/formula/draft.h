#pragma once

// Text that has been typed, but is not the body's shape yet, is kept in comment lines under the body's formula. So it
// is saved, recovered and undone with the scene, and the scene still opens.

#include <string>
#include <string_view>

namespace carom::inline sandbox {

/// `formula` with `draft` in the place of any draft that it had.
std::string with_draft(std::string_view formula, std::string_view draft);
/// What the editor shows: the draft, or else the formula.
std::string editor_text(std::string_view formula);

} // namespace carom::inline sandbox
