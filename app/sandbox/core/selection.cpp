#include "app/sandbox/core/selection.h"

namespace carom::inline sandbox {

void Selection::set(const std::vector<std::string>& names) {
    Selection chosen;
    for (const std::string& name : names)
        chosen.add(name);
    *this = std::move(chosen);
}

void Selection::add(const std::string& name) {
    if (members_.insert(name).second)
        names_.push_back(name);
}

void Selection::toggle(const std::string& name) {
    if (members_.erase(name) > 0)
        std::erase(names_, name);
    else
        add(name);
}

} // namespace carom::inline sandbox
