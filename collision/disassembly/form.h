#pragma once

#include "collision/interference/prepared_part.h"

#include <string_view>

namespace carom::inline interference {

/// Measures of a surface that go with it wherever it is placed.
struct SurfaceMoments {
    double area = 0;
    double volume = 0;
    Vec3 centre{0};
    Vec3 spreads{0}; ///< The root mean square distance from the centre along each of `axes`, the least first.
    Mat3 axes{1};    ///< In its columns.

    SurfaceMoments() = default;
    explicit SurfaceMoments(const TriangleMesh& mesh);

    double size() const { return length(spreads); }
    /// The axis whose spread differs most from the other two: that of a turned part.
    int odd_axis() const { return spreads.y - spreads.x > spreads.z - spreads.y ? 0 : 2; }
};

/// What a spanner grips.
struct Hexagon {
    double across_flats = 0;
    Vec3 middle{0};
    double height = 0;
    /// Along the axis, to the end from which a socket goes on. Zero for a nut, which has two.
    Vec3 outward{0};
    bool square = false; ///< It has only four flats.
};

/// The hollow in a screw's head that a key or a screwdriver fits.
struct Recess {
    double width = 0;
    Vec3 mouth{0};
    Vec3 outward{0};
};

enum class FastenerKind { none, pin, screw, nut };

/// What a fitter sees in a part.
struct Form {
    SurfaceMoments moments;
    std::optional<Vec3> axis; ///< Of a part that is round or hexagonal.
    FastenerKind fastener = FastenerKind::none;
    std::optional<Hexagon> hexagon;
    std::optional<Recess> recess;
    /// Screws are often drawn with no thread and no drive. Only a name then tells one from a headed pin.
    bool called_screw = false;

    Form() = default;
    Form(const PreparedPart& part, std::string_view name);

    bool is_threaded() const { return fastener == FastenerKind::screw || fastener == FastenerKind::nut; }
    bool takes_tool() const { return hexagon || recess; }
    bool lies_along(const Vec3& direction) const { return axis && std::abs(dot(*axis, direction)) > 0.9998; }
};

} // namespace carom::inline interference
