#pragma once

#include "scenes/parts/formats/part_model.h"

#include <fmt/core.h>

#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

namespace carom::inline parts {

/// A glTF or GLB file with its buffers. The parser checks no index or extent, so all access goes through here.
class GltfDocument {
public:
    explicit GltfDocument(PartInput& input);

    const tinygltf::Model& model() const { return model_; }

    template <class Item>
    const Item& at(const std::vector<Item>& items, int index, std::string_view kind) const {
        if (index < 0 || static_cast<std::size_t>(index) >= items.size())
            input_.fail(fmt::format("there is no {} {}", kind, index));
        return items[index];
    }

    /// All the numbers of an accessor whose items have `width` each.
    std::vector<double> numbers(int accessor_index, std::size_t width) const;

private:
    struct Layout {
        int view;
        std::size_t offset, count, width;
        int component_type;
        bool normalized;
    };
    std::vector<double> read(const Layout& layout) const;

    const PartInput& input_;
    tinygltf::Model model_;
    std::vector<std::string> buffers_;
};

} // namespace carom::inline parts
