#include "app/ui/wrapping.h"

#include <algorithm>

namespace carom::ui {

std::string wrapped_at_spaces(std::string_view text, const std::function<bool(std::string_view line)>& fits) {
    std::string lines{text};
    if (fits(text))
        return lines;
    for (std::size_t line = 0, word = 0; word < text.size();) {
        const std::size_t end = std::min(text.find_first_of(" \n", word), text.size());
        if (word > line && !fits(text.substr(line, end - line))) {
            lines[word - 1] = '\n';
            line = word;
        }
        word = end + 1;
        if (end < text.size() && text[end] == '\n')
            line = word;
    }
    return lines;
}

} // namespace carom::ui
