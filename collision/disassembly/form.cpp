#include "collision/disassembly/form.h"

#include "collision/interference/directions.h"
#include "collision/mesh/signed_surface.h"

#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace carom::inline interference {
namespace {

/// The share of the walls round an axis that face straight at it or away from it, as far as a hexagon's do.
double round_share(const TriangleMesh& mesh, const Ray& axis) {
    double walls = 0, round = 0;
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        const Triangle t = mesh.corners(index);
        const Vec3 normal = area_normal(t), sideways = normal - axis.direction * dot(normal, axis.direction);
        const double area = length(sideways);
        walls += area;
        const auto faces_axis = [&](const Vec3& corner) {
            const Vec3 tangent = cross(axis.direction, corner - axis.origin);
            return dot(tangent, sideways) * dot(tangent, sideways) <= 0.3 * area * area * length_squared(tangent);
        };
        round += std::ranges::all_of(t, faces_axis) ? area : 0;
    }
    return walls > 0 ? round / walls : 0;
}

/// A slot or a thread tilts the moments a little. An end face gives the axis exactly.
Vec3 squared_to_end_face(const TriangleMesh& mesh, const Vec3& rough) {
    std::pair<double, Vec3> largest{0, rough};
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index)
        if (const Vec3 normal = area_normal(mesh.corners(index));
            length_squared(normal) > largest.first &&
            length_squared(cross(normal, rough)) < 4e-4 * length_squared(normal))
            largest = {length_squared(normal), normalize(normal)};
    return tidied_line(largest.second);
}

/// One of the principal axes, if the part is as wide every way about it and has this share of round walls.
std::optional<Vec3> turning_axis(const TriangleMesh& mesh, const SurfaceMoments& moments, int odd, double share) {
    if (moments.spreads[odd == 2 ? 1 : 2] > 1.4 * moments.spreads[odd == 0 ? 1 : 0])
        return std::nullopt;
    const Vec3 axis = squared_to_end_face(mesh, moments.axes[odd]);
    return round_share(mesh, {moments.centre, axis}) > share ? std::optional{axis} : std::nullopt;
}

/// The outside of a turned part, as rays find it at even steps along its axis.
class Outline {
public:
    Outline(const PreparedPart& part, const Ray& axis)
        : tree_(part.tree), axis_(axis), reach_(length(part.tree.bounds().size())) {
        double low = infinity, high = -infinity;
        for (const Vec3& vertex : part.mesh->vertices) {
            low = std::min(low, dot(vertex - axis.origin, axis.direction));
            high = std::max(high, dot(vertex - axis.origin, axis.direction));
        }
        axis_.origin = axis.at(low);
        spacing_ = (high - low) / stations;
        for (int station = 0; station < stations; ++station)
            radii_.push_back(side(station, 0).first);
    }

    void recognise(Form& form) const {
        const auto widest = static_cast<int>(std::ranges::max_element(radii_) - radii_.begin());
        const bool head_first = widest < stations / 2,
                   solid = tree_.cast_ray({axis_.at(-reach_), axis_.direction}).has_value();
        std::vector<double> far_half(radii_.begin() + (head_first ? stations / 2 : 0),
                                     radii_.end() - (head_first ? 0 : stations / 2));
        std::ranges::sort(far_half);
        const double shank = far_half[3 * far_half.size() / 4], whole_length = stations * spacing_;
        std::vector<int> head;
        for (int station = 0; station < stations; ++station)
            if (radii_[station] > 1.25 * shank)
                head.push_back(station);
        if (!solid) {
            form.hexagon = hexagon(0, stations - 1);
            if (form.hexagon && whole_length > 2 * form.hexagon->across_flats)
                form.hexagon.reset();
            form.fastener = form.hexagon ? FastenerKind::nut : FastenerKind::none;
        } else if (far_half[far_half.size() / 4] < 0.7 * shank || whole_length < 2 * shank) {
            return;
        } else if (head.empty()) {
            form.fastener = FastenerKind::pin;
        } else if (const int depth = head_first ? head.back() + 1 : stations - head.front();
                   radii_[widest] < 3 * shank && depth * spacing_ < 3 * shank) {
            form.fastener = FastenerKind::screw;
            find_drive(form, head, head_first, shank);
        }
    }

    /// A screw of any proportions is known by a round shank at one end, and a head that takes a tool at the other.
    void recognise_by_drive(Form& form) const {
        for (const bool head_first : {true, false}) {
            const int tip = head_first ? stations - 1 - stations / 8 : stations / 8;
            const double shank = radii_[tip];
            std::vector<int> head;
            for (int station = 0; station < stations; ++station)
                if (radii_[station] > 1.2 * shank)
                    head.push_back(station);
            if (head.empty() || std::ranges::max(radii_) > 3 * shank || !is_round(tip) || !depth_at_end(head_first) ||
                (head_first ? head.back() + 1 : stations - head.front()) * spacing_ > 3 * shank)
                continue;
            find_drive(form, head, head_first, shank);
            if (form.takes_tool()) {
                form.fastener = FastenerKind::screw;
                form.axis = axis_.direction;
                return;
            }
        }
    }

private:
    static constexpr int stations = 96;

    Vec3 centre(double station) const { return axis_.at((station + 0.5) * spacing_); }

    /// How far out the surface is at an angle, and its normal there.
    std::pair<double, Vec3> side(int station, double angle) const {
        const Vec3 across = perpendicular(axis_.direction);
        const Vec3 out = std::cos(angle + 0.1) * across + std::sin(angle + 0.1) * cross(axis_.direction, across);
        const auto hit = tree_.cast_ray({centre(station) + reach_ * out, -out}, reach_);
        return hit ? std::pair{reach_ - hit->distance, unit_or_zero(area_normal(tree_.corners(hit->triangle)))}
                   : std::pair{0.0, Vec3{0}};
    }

    /// As round as a thread is.
    bool is_round(int station) const {
        std::array<double, 8> radii{};
        for (int k = 0; k < 8; ++k)
            radii.at(k) = side(station, k * pi / 16).first;
        return std::ranges::max(radii) < 1.2 * std::ranges::min(radii);
    }

    Ray from_end(bool first) const { return first ? axis_ : Ray{axis_.at(stations * spacing_), -axis_.direction}; }

    /// How far in from one end the axis meets the part, if it does.
    std::optional<double> depth_at_end(bool first) const {
        const Ray inwards = from_end(first);
        const auto hit = tree_.cast_ray({inwards.at(-reach_), inwards.direction});
        return hit ? std::optional{hit->distance - reach_} : std::nullopt;
    }

    std::optional<Recess> recess(bool head_first, double shank) const {
        const double depth = depth_at_end(head_first).value_or(0);
        if (depth < 0.2 * shank)
            return std::nullopt;
        const Ray inwards = from_end(head_first);
        const Vec3 across = perpendicular(axis_.direction);
        std::array<double, 48> walls{};
        for (int k = 0; k < 48; ++k) {
            const Vec3 out = std::cos(k * pi / 24) * across + std::sin(k * pi / 24) * cross(axis_.direction, across);
            const auto hit = tree_.cast_ray({inwards.at(depth / 2), out});
            walls.at(k) = hit ? hit->distance : reach_;
        }
        // A drive is alike on opposite sides, as a keyed bore is not. It is not round, and not tiny beside the shank.
        for (int k = 0; k < 24; ++k)
            if (std::abs(walls.at(k) - walls.at(k + 24)) > 0.1 * walls.at(k))
                return std::nullopt;
        const auto [nearest, furthest] = std::ranges::minmax(walls);
        if (furthest < std::max(1.1 * nearest, 0.5 * shank))
            return std::nullopt;
        return Recess{std::max(2 * nearest, shank), inwards.origin, -inwards.direction};
    }

    void find_drive(Form& form, const std::vector<int>& head, bool head_first, double shank) const {
        form.recess = recess(head_first, shank);
        if (form.recess)
            return;
        form.hexagon = hexagon(head.front(), head.back());
        if (!form.hexagon && is_round(head_first ? stations - 1 - stations / 8 : stations / 8))
            if (const auto square = hexagon(head.front(), head.back(), 4); square && square->across_flats < 3.6 * shank)
                form.hexagon = square;
        if (form.hexagon)
            form.hexagon->outward = -from_end(head_first).direction;
    }

    /// The width across the flats, if this section is a regular polygon, whose corners may be turned off.
    std::optional<double> flats_at(int station, int sides) const {
        const Vec3 first = side(station, 0).second, across = perpendicular(axis_.direction);
        const double facing = std::atan2(dot(first, cross(axis_.direction, across)), dot(first, across)) - 0.1;
        const double half = side(station, facing).first;
        for (int flat = 0; flat < sides; ++flat)
            for (const double off : {-0.35, 0.35})
                if (std::abs(side(station, facing + flat * 2 * pi / sides + off).first * std::cos(off) - half) >=
                    0.015 * half)
                    return std::nullopt;
        return 2 * half;
    }

    std::optional<Hexagon> hexagon(int first, int last, int sides = 6) const {
        for (const double share : {0.5, 0.25, 0.75}) {
            const int station = first + static_cast<int>(share * (last - first));
            const std::optional<double> flats = flats_at(station, sides);
            if (!flats)
                continue;
            const auto continues = [&](int k) {
                return k >= first && k <= last && std::abs(radii_[k] / radii_[station] - 1) < 0.02;
            };
            int low = station, high = station;
            while (continues(low - 1))
                --low;
            while (continues(high + 1))
                ++high;
            return Hexagon{*flats, centre(0.5 * (low + high)), (high - low + 1) * spacing_, Vec3{0}, sides == 4};
        }
        return std::nullopt;
    }

    const TriangleTree& tree_;
    Ray axis_; ///< From one end.
    double reach_, spacing_ = 0;
    std::vector<double> radii_;
};

/// It has the word, or a metric size such as M6.
bool names_a_screw(std::string_view name) {
    std::string lower = " ";
    for (const unsigned char letter : name)
        lower += std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
    const std::array signs{"screw", "bolt", " m1", " m2", " m3", " m4", " m5", " m6", " m8"};
    return std::ranges::any_of(signs, [&](const char* sign) { return lower.find(sign) != std::string::npos; });
}

} // namespace

SurfaceMoments::SurfaceMoments(const TriangleMesh& mesh) {
    const Vec3 origin = mesh.triangles.empty() ? Vec3{0} : mesh.corners(0)[0];
    Mat3 second{0};
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        const Triangle t = mesh.corners(index);
        const Vec3 a = t[0] - origin, b = t[1] - origin, c = t[2] - origin, sum = a + b + c;
        const double weight = length(area_normal(t)) / 2;
        area += weight;
        volume += dot(a, cross(b, c)) / 6;
        centre += weight / 3 * sum;
        second += weight / 12 * (outerProduct(a, a) + outerProduct(b, b) + outerProduct(c, c) + outerProduct(sum, sum));
    }
    if (area == 0)
        return;
    centre /= area;
    const PrincipalAxes principal = principal_axes(second / area - outerProduct(centre, centre));
    centre += origin;
    std::array order{0, 1, 2};
    std::ranges::stable_sort(order, {}, [&](int k) { return principal.values[k]; });
    for (int k = 0; k < 3; ++k) {
        spreads[k] = std::sqrt(std::max(principal.values[order.at(k)], 0.0));
        axes[k] = principal.axes * Mat3{1}[order.at(k)];
    }
}

Form::Form(const PreparedPart& part, std::string_view name) : moments(*part.mesh), called_screw(names_a_screw(name)) {
    if (moments.spreads.x == 0)
        return;
    axis = turning_axis(*part.mesh, moments, moments.odd_axis(), 0.7);
    if (axis)
        Outline{part, {moments.centre, *axis}}.recognise(*this);
    // The axis of a stubby screw need not be the odd one, and a square head is not round.
    for (int k = 0; k < 3 && !takes_tool(); ++k)
        if (const std::optional<Vec3> line = turning_axis(*part.mesh, moments, k, 0.2))
            Outline{part, {moments.centre, *line}}.recognise_by_drive(*this);
}

} // namespace carom::inline interference
