#include "app/sandbox/formula/draft.h"

namespace carom::inline sandbox {
namespace {

constexpr std::string_view heading = "\n# An unfinished edit of this formula:", line_start = "\n#| ";

std::string replaced(std::string_view text, std::string_view old, std::string_view substitute) {
    std::string result;
    for (std::size_t at = 0; (at = text.find(old)) != text.npos; text.remove_prefix(at + old.size()))
        result.append(text.substr(0, at)).append(substitute);
    return result.append(text);
}

std::string commented(std::string_view draft) {
    return std::string(heading).append(line_start) + replaced(draft, "\n", line_start);
}

struct Split {
    std::string_view formula;
    std::string text;
};

/// Lines that someone has added below a draft make it an ordinary comment.
Split split(std::string_view formula) {
    if (const std::size_t at = formula.rfind(std::string(heading).append(line_start)); at != formula.npos) {
        const std::string draft = replaced(formula.substr(at + heading.size() + line_start.size()), line_start, "\n");
        if (commented(draft) == formula.substr(at))
            return {formula.substr(0, at), draft};
    }
    return {formula, std::string(formula)};
}

} // namespace

std::string with_draft(std::string_view formula, std::string_view draft) {
    const std::string_view good = formula == draft ? formula : split(formula).formula;
    return std::string(good) + (draft == good ? "" : commented(draft));
}

std::string editor_text(std::string_view formula) {
    return split(formula).text;
}

} // namespace carom::inline sandbox
