#pragma once

#include <string>
#include <unordered_set>
#include <vector>

namespace carom::inline sandbox {

/// The chosen bodies, by name, the latest last.
class Selection {
public:
    const std::vector<std::string>& names() const { return names_; }
    bool empty() const { return names_.empty(); }
    bool contains(const std::string& name) const { return members_.contains(name); }

    void set(const std::vector<std::string>& names);
    void clear() { set({}); }
    void add(const std::string& name);
    void toggle(const std::string& name);

private:
    std::vector<std::string> names_;
    std::unordered_set<std::string> members_;
};

} // namespace carom::inline sandbox
