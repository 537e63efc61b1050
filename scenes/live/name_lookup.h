#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace carom::inline scenes {

/// Finds the items of a list by name in constant time. It notices for itself when the list has changed.
class NameLookup {
public:
    /// The index of an item that is known to be there.
    template <class Item>
    std::size_t at(const std::vector<Item>& items, const std::string& name) {
        if (items.back().name == name)
            return items.size() - 1;
        const auto known = indices_.find(name);
        if (known != indices_.end() && known->second < items.size() && items[known->second].name == name)
            return known->second;
        indices_.clear();
        for (std::size_t index = 0; index < items.size(); ++index)
            indices_[items[index].name] = index;
        return indices_.at(name);
    }

private:
    std::unordered_map<std::string, std::size_t> indices_;
};

} // namespace carom::inline scenes
