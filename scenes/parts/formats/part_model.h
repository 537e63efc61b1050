#pragma once

#include "collision/mesh/part.h"

#include <functional>
#include <map>
#include <string_view>

namespace carom::inline parts {

/// A placement that may also scale, shear or mirror.
struct AffineMap {
    Mat3 linear{1};
    Vec3 offset{0};

    Vec3 operator*(const Vec3& point) const { return linear * point + offset; }
    AffineMap operator*(const AffineMap& inner) const { return {linear * inner.linear, *this * inner.offset}; }
};

/// One use of a shape. The name and colour, where there are any, override the shape's own.
struct PartInstance {
    std::size_t shape = 0;
    AffineMap placement;
    std::string name;
    std::optional<Vec3> colour;
    std::string full_name; ///< Where the file tells it from others of that name, as "pin (left)" or "frame/rail".
    std::string path;      ///< The names of the instances down to it.
    std::vector<Branch> branches;
    std::size_t product = 0; ///< As PartSource has it.
};

/// Follows a reader down and up a tree of subassemblies.
class BranchTrail {
public:
    /// Goes into a use of a subassembly, which is numbered if another beside it has its name.
    void enter(std::string_view kind, std::string_view name);
    void leave();
    const std::vector<Branch>& branches() const { return branches_; }

private:
    std::vector<Branch> branches_;
    std::vector<std::map<std::string, int>> names_{{}}; ///< The uses of each, at each level.
};

/// `name` for its first taker, and for the others with a number that makes it unlike any in `uses`.
std::string take_name(const std::string& name, std::map<std::string, int>& uses);

/// What one file holds, as it holds it: nothing is welded or placed yet.
struct PartModel {
    std::vector<Part> shapes;
    std::vector<PartInstance> instances;
    bool in_millimetres = false;
    bool single_precision = false; ///< The format promises no more, of vertices or of placements.
    double last_place = infinity;  ///< As rounding_of takes it.
    std::vector<std::string> warnings;

    /// Adds a shape that is used once, where it stands.
    void add(Part shape) {
        instances.push_back({.shape = shapes.size()});
        shapes.push_back(std::move(shape));
    }
};

/// What a format's reader is given.
struct PartInput {
    std::string name; ///< As messages give the file.
    std::string bytes;
    /// Reads a file that this one refers to, or throws Error.
    std::function<std::string(const std::string& written_path)> read_beside;

    /// Throws Error for this file.
    [[noreturn]] void fail(std::string_view cause) const;
    /// Fails if `count` of `noun` is more than `limit`.
    void check_limit(std::size_t count, std::size_t limit, std::string_view noun) const;
};

/// Whether a point is finite, and near enough for its products to stay so.
bool is_usable_point(const Vec3& point);

/// The sRGB form of a colour in linear light.
Vec3 encode_srgb(const Vec3& linear);

/// Takes out the points that a scanner marked as unseen, with NaN. No triangle may use one.
void drop_unseen_points(PartModel& model);

/// A link as a file's name: "my%20part" gives "my part".
std::string percent_decoded(std::string_view link);

// Each reader takes over the input's bytes, and throws Error unless it can read them all.
PartModel read_stl(PartInput& input);
PartModel read_obj(PartInput& input);
PartModel read_ply(PartInput& input);
PartModel read_xyz(PartInput& input);
PartModel read_3mf(PartInput& input);
PartModel read_gltf(PartInput& input);

} // namespace carom::inline parts
