#include "collision/disassembly/revisions.h"

#include "collision/base/parallel.h"
#include "collision/disassembly/analyse.h"
#include "collision/disassembly/items.h"
#include "collision/mesh/rounding.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace carom::inline interference {
namespace {

/// Pairs the parts of two revisions. They are numbered through the earlier and on through the present.
class PartMatching {
public:
    PartMatching(std::span<const Part> earlier, std::span<const Part> parts, Progress& progress)
        : split_(static_cast<int>(earlier.size())) {
        for (const std::span<const Part> revision : {earlier, parts})
            for (const Part& part : revision) {
                labels_.push_back({.name = part.name, .rounding = part.rounding});
                meshes_.push_back(&part.mesh);
            }
        prepared_.resize(meshes_.size());
        forms_.resize(meshes_.size());
        parallel_for(meshes_.size(), [&](std::size_t k) {
            prepared_[k] = PreparedPart{*meshes_[k]};
            forms_[k].moments = SurfaceMoments{*meshes_[k]};
        });
        std::vector<int> all(meshes_.size());
        std::iota(all.begin(), all.end(), 0);
        items_ = find_items(labels_, prepared_, forms_, all, progress);
        partners_.assign(all.size(), -1);
        item_of_.resize(all.size());
        for (std::size_t item = 0; item < items_.size(); ++item)
            for (const int part : items_[item].parts)
                item_of_[part] = item;
    }

    std::vector<PartChange> changes() {
        pair_equal_shapes([&](int a, int b) { return coincide(a, b); });
        const std::vector<int> unchanged = partners_;
        std::map<std::string_view, int> by_name;
        for (int part = 0; part < split_; ++part)
            by_name.emplace(labels_[part].name, part);
        for (int part = split_; part < std::ssize(labels_); ++part)
            if (const auto found = by_name.find(labels_[part].name); found != by_name.end())
                pair_if_free(found->second, part);
        pair_equal_shapes([](int, int) { return true; });

        std::vector<PartChange> list;
        using enum PartChange::Kind;
        for (int part = 0; part < std::ssize(labels_); ++part) {
            const int partner = partners_[part];
            if (partner < 0)
                list.push_back(part < split_ ? PartChange{removed, part} : PartChange{added, -1, part - split_});
            else if (part >= split_ && unchanged[part] < 0)
                list.push_back({item_of_[part] == item_of_[partner] ? moved : changed, partner, part - split_,
                                apart(partner, part)});
        }
        std::ranges::stable_sort(list, {}, &PartChange::kind);
        return list;
    }

    /// The earlier number of a present part, or -1.
    int before(int part) const { return partners_[split_ + part]; }

private:
    double apart(int a, int b) const { return distance(forms_[a].moments.centre, forms_[b].moments.centre); }

    bool coincide(int a, int b) const {
        const double rounding =
            labels_[a].rounding.value_or(single_arithmetic * farthest_corner(prepared_[a].tree.bounds()));
        const double slack = 8 * rounding + (meshes_[a]->vertices.size() == meshes_[b]->vertices.size() ? 1e-5 : 4e-3) *
                                                forms_[a].moments.size();
        return apart(a, b) < slack && std::ranges::all_of(meshes_[a]->vertices, [&](const Vec3& vertex) {
                   return prepared_[b].tree.nearest(vertex, 4e-3 * forms_[a].moments.size() + slack).has_value();
               });
    }

    void pair_if_free(int a, int b) {
        if (partners_[a] < 0 && partners_[b] < 0) {
            partners_[a] = b;
            partners_[b] = a;
        }
    }

    /// Each present part takes the nearest earlier one of its shape that passes.
    template <class Passes>
    void pair_equal_shapes(const Passes& passes) {
        for (int part = split_; part < std::ssize(labels_); ++part) {
            std::pair<double, int> nearest{infinity, -1};
            for (const int other : items_[item_of_[part]].parts)
                if (other < split_ && partners_[other] < 0 && passes(other, part))
                    nearest = std::min(nearest, {apart(other, part), other});
            if (nearest.second >= 0)
                pair_if_free(nearest.second, part);
        }
    }

    int split_;
    std::vector<Part> labels_; ///< Without their meshes.
    std::vector<const TriangleMesh*> meshes_;
    std::vector<PreparedPart> prepared_;
    std::vector<Form> forms_;
    std::vector<Item> items_;
    std::vector<std::size_t> item_of_;
    std::vector<int> partners_;
};

AssemblyOptions earlier_options(const AssemblyOptions& present, const PartMatching& matching) {
    AssemblyOptions options{.method = InterferenceMethod::geometric,
                            .tolerance = present.tolerance,
                            .find_directions = false,
                            .units = present.units};
    const auto carry_parts = [&](const std::vector<int>& from, std::vector<int>& to) {
        for (const int part : from)
            if (matching.before(part) >= 0)
                to.push_back(matching.before(part));
    };
    const auto carry_pairs = [&](const auto& from, auto& to) {
        for (auto choice : from) {
            choice.first = matching.before(choice.first);
            choice.second = matching.before(choice.second);
            if (choice.first >= 0 && choice.second >= 0)
                to.push_back(choice);
        }
    };
    carry_parts(present.left_out, options.left_out);
    carry_parts(present.flexible, options.flexible);
    carry_pairs(present.fastenings, options.fastenings);
    carry_pairs(present.accepted, options.accepted);
    return options;
}

} // namespace

Comparison compare_revisions(std::span<const Part> earlier, std::span<const Part> parts, const AssemblyOptions& options,
                             const AssemblyAnalysis& analysis, Progress& progress) {
    progress.begin("Comparing revisions");
    PartMatching matching{earlier, parts, progress};
    Comparison comparison{.changes = matching.changes()};
    for (const Part& part : earlier)
        comparison.earlier_names.push_back(part.name);
    std::map<std::pair<int, int>, Overlap> clashes;
    for (const Overlap& overlap :
         analyse_assembly(earlier, earlier_options(options, matching), nullptr, progress).overlaps)
        if (!overlap.excused())
            clashes[{overlap.first, overlap.second}] = overlap;
    for (const Overlap& overlap : analysis.overlaps) {
        if (overlap.excused())
            continue;
        // Either depth may be 3% short.
        const auto known =
            clashes.extract(std::minmax({matching.before(overlap.first), matching.before(overlap.second)}));
        if (known.empty())
            comparison.new_clashes.push_back(overlap);
        else if (overlap.depth > 1.1 * known.mapped().depth)
            comparison.deeper_clashes.push_back(overlap);
    }
    for (const auto& [pair, overlap] : clashes)
        comparison.gone_clashes.push_back(overlap);
    return comparison;
}

} // namespace carom::inline interference
