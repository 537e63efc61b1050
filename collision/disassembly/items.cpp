#include "collision/disassembly/items.h"

#include "collision/mesh/rounding.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>
#include <map>

namespace carom::inline interference {
namespace {

struct Specimen {
    const PreparedPart& part;
    const SurfaceMoments& moments;
    double rounding;

    const std::vector<Vec3>& vertices() const { return part.mesh->vertices; }
    Vec3 arm(std::size_t vertex) const { return vertices()[vertex] - moments.centre; }
};

/// Right-handed, with x along the first and y towards the second.
Mat3 frame_towards(const Vec3& first, const Vec3& second) {
    const Vec3 x = unit_or_zero(first), z = unit_or_zero(cross(x, second));
    return {x, cross(z, x), z};
}

/// Looks for a rotation about their centres that lays one part on another.
class Congruence {
public:
    Congruence(const Specimen& a, const Specimen& b) : a_(a), b_(b) {
        // Meshes of one shape that were made apart differ by their facets.
        const bool same_mesh = a.vertices().size() == b.vertices().size();
        slack_ = (same_mesh ? 3e-4 : 4e-3) * a.moments.size() + 4 * (a.rounding + b.rounding);
    }

    bool holds() {
        const SurfaceMoments &a = a_.moments, &b = b_.moments;
        const double bulk = slack_ * a.area;
        if (distance(a.spreads, b.spreads) > slack_ / 2 || std::abs(a.area - b.area) * a.size() > 2 * bulk ||
            (a_.part.solid && b_.part.solid && std::abs(a.volume - b.volume) > bulk / 2))
            return false;
        const std::size_t far = farthest(Vec3{0});
        if (match_in_order(far, farthest(unit_or_zero(a_.arm(far)))))
            return true;
        const int odd = a.odd_axis();
        if (std::abs(a.spreads[odd] - a.spreads[1]) > 0.02 * a.size())
            return match_about(a.axes[odd], b.axes[odd]) || match_about(a.axes[odd], -b.axes[odd]);
        for (std::size_t vertex = 0; vertex < b_.vertices().size() && tries_left_ > 0; ++vertex)
            if (std::abs(length(b_.arm(vertex)) - length(a_.arm(far))) < slack_ &&
                match_about(normalize(a_.arm(far)), normalize(b_.arm(vertex))))
                return true;
        return false;
    }

private:
    /// The first part's vertex that is farthest from an axis, or from the centre if that is zero.
    std::size_t farthest(const Vec3& axis) const {
        std::pair<double, std::size_t> best{-1, 0};
        for (std::size_t k = 0; k < a_.vertices().size(); ++k)
            best = std::max(best, {length_squared(a_.arm(k) - axis * dot(axis, a_.arm(k))), k});
        return best.second;
    }

    /// Copies of one mesh keep the order of its vertices.
    bool match_in_order(std::size_t first, std::size_t second) const {
        if (a_.vertices().size() != b_.vertices().size() || a_.part.mesh->triangles != b_.part.mesh->triangles)
            return false;
        const Mat3 turn =
            frame_towards(b_.arm(first), b_.arm(second)) * transpose(frame_towards(a_.arm(first), a_.arm(second)));
        for (std::size_t k = 0; k < a_.vertices().size(); ++k)
            if (distance(turn * a_.arm(k), b_.arm(k)) > slack_)
                return false;
        return true;
    }

    bool match_about(const Vec3& axis, const Vec3& other_axis) {
        const auto turn = [&](const Vec3& own, const Vec3& other) {
            return frame_towards(other_axis, other) * transpose(frame_towards(axis, own));
        };
        if (match(turn(a_.moments.axes[1], b_.moments.axes[1])) || match(turn(a_.moments.axes[1], -b_.moments.axes[1])))
            return true;
        const Vec3 anchor = a_.arm(farthest(axis));
        for (std::size_t vertex = 0; vertex < b_.vertices().size() && tries_left_ > 0; ++vertex)
            if (const Vec3 arm = b_.arm(vertex); std::abs(dot(arm, other_axis) - dot(anchor, axis)) < slack_ &&
                                                 std::abs(length(arm) - length(anchor)) < slack_ &&
                                                 match(turn(anchor, arm)))
                return true;
        return false;
    }

    bool match(const Mat3& turn) {
        --tries_left_;
        return lies_on(a_, b_, turn, telling_[0]) && lies_on(b_, a_, transpose(turn), telling_[1]);
    }

    /// It starts at the vertex that failed last, which usually fails again.
    bool lies_on(const Specimen& from, const Specimen& onto, const Mat3& turn, std::size_t& start) const {
        std::uint32_t guess = TriangleTree::no_triangle;
        for (std::size_t k = 0; k < from.vertices().size(); ++k, start = (start + 1) % from.vertices().size()) {
            const auto foot = onto.part.tree.nearest(onto.moments.centre + turn * from.arm(start), slack_, guess);
            if (!foot)
                return false;
            guess = foot->triangle;
        }
        return true;
    }

    const Specimen &a_, &b_;
    double slack_;
    int tries_left_ = 2000;
    std::array<std::size_t, 2> telling_{};
};

/// "bolt" for "bolt (3)", "bolt:3" and "012_bolt-3". "M4" and "bolt 20" keep their numbers.
std::string_view without_numbering(std::string_view name) {
    constexpr std::string_view digits = "0123456789";
    if (const std::size_t start = name.find_first_not_of(digits);
        name.starts_with('0') && start < name.size() - 1 && name[start] == '_')
        name.remove_prefix(start + 1);
    if (const std::size_t open = name.rfind(" ("); open != name.npos && open > 0 && name.ends_with(')'))
        name = name.substr(0, open);
    const std::size_t mark = name.find_last_not_of(digits);
    return mark != name.npos && mark > 0 && mark + 1 < name.size() &&
                   std::string_view{"-:_.#"}.find(name[mark]) != name.npos
               ? name.substr(0, mark)
               : name;
}

/// What the parts' names share at the start or at the end, in whole words, or else the first of them.
std::string item_name(std::span<const Part> parts, std::span<const int> members) {
    const std::string& first = parts[members[0]].name;
    const auto shared = [&](std::string_view piece) {
        return !piece.empty() &&
               std::ranges::all_of(members, [&](int part) { return parts[part].name.find(piece) != first.npos; });
    };
    std::string_view stem = without_numbering(first);
    if (std::ranges::all_of(members.subspan(1), [&](int part) { return parts[part].name.starts_with(first + " ("); }))
        return first;
    if (shared(stem))
        return std::string{stem};
    if (const std::size_t space = stem.find(' '); space != stem.npos && shared(stem.substr(space + 1)))
        return std::string{stem.substr(space + 1)};
    stem = stem.substr(0, stem.find_last_not_of("0123456789 ") + 1);
    while (!stem.empty() && !shared(stem))
        stem = stem.substr(0, stem.find_last_of(" _-") == stem.npos ? 0 : stem.find_last_of(" _-"));
    return stem.empty() ? first : std::string{stem};
}

} // namespace

std::vector<Item> find_items(std::span<const Part> parts, std::span<const PreparedPart> prepared,
                             std::span<const Form> forms, std::span<const int> members, Progress& progress) {
    const auto specimen = [&](int part) {
        return Specimen{
            prepared[part], forms[part].moments,
            parts[part].rounding.value_or(single_arithmetic * farthest_corner(prepared[part].tree.bounds()))};
    };
    std::vector<Item> items;
    std::multimap<double, std::size_t> by_size;
    for (const int part : members) {
        progress.report(part / static_cast<double>(parts.size()));
        const double size = forms[part].moments.size();
        const auto end = by_size.upper_bound(1.01 * size);
        const auto twin = std::find_if(by_size.lower_bound(0.99 * size), end, [&](const auto& entry) {
            const Specimen known = specimen(items[entry.second].parts[0]), candidate = specimen(part);
            return size > 0 && Congruence{known, candidate}.holds();
        });
        if (twin == end)
            by_size.emplace(size, items.size());
        (twin == end ? items.emplace_back() : items[twin->second]).parts.push_back(part);
    }
    for (Item& item : items)
        item.name = item_name(parts, item.parts);
    return items;
}

} // namespace carom::inline interference
