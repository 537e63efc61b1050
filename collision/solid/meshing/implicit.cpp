#include "collision/solid/meshing/implicit.h"

#include "collision/formula/interval.h"

#include <glm/matrix.hpp>

#include <algorithm>
#include <span>

namespace carom::solids {
namespace {

constexpr int regions = 8; ///< Along each axis.
/// Derivatives are taken this share of the size off the surface. On it, those of f^3 or sqrt(f^2) are all rounding.
constexpr double standoff = 1e-8;

/// Grows `found` to hold the parts of `box` that intervals cannot prove empty.
void find_extent(const Tape& tape, const Aabb& box, int depth, Aabb& found) {
    if (found.contains(box.min) && found.contains(box.max))
        return;
    const Interval range = evaluate_interval(tape, box);
    if (range.all_outside())
        return;
    if (depth == 0 || range.all_inside())
        return found.include(box);
    for (const unsigned octant : {0U, 7U, 1U, 6U, 2U, 5U, 3U, 4U}) {
        Aabb part = box;
        for (int axis = 0; axis < 3; ++axis)
            (octant >> axis & 1U ? part.min : part.max)[axis] = box.centre()[axis];
        find_extent(tape, part, depth - 1, found);
    }
}

Aabb tight_extent(const Tape& tape, Aabb box) {
    for (int round = 0; round < 8; ++round) {
        Aabb found;
        find_extent(tape, box, 5, found);
        const Vec3 kept = found.size() / box.size();
        box = found;
        if (box.empty() || std::min({kept.x, kept.y, kept.z}) > 0.7)
            break;
    }
    return box;
}

/// A multiple of the jet whose gradient can be squared.
Jet moderated(const Jet& jet) {
    const Vec3 slopes = abs(jet.gradient());
    const double steepness = slopes.x + slopes.y + slopes.z;
    return (steepness > 1e100 || steepness < 1e-100) && std::isnormal(steepness) ? jet * (1 / steepness) : jet;
}

SurfacePoint from_jet(const Vec3& position, const Jet& jet) {
    const double inverse = 1 / length(jet.gradient());
    const Vec3 n = inverse * jet.gradient();
    // The shape operator P H P / |gradient|, with P = I - n n^T, is the same for every f with this zero set.
    Mat3 curvature = inverse * jet.hessian();
    const Vec3 along = curvature * n, mixed = along - 0.5 * dot(along, n) * n;
    for (int axis = 0; axis < 3; ++axis)
        curvature[axis] -= mixed * n[axis] + n * mixed[axis];
    return {position, n, is_finite(along) ? curvature : Mat3{0}};
}

std::size_t region_index(const glm::ivec3& place) {
    return static_cast<std::size_t>((place.z * regions + place.y) * regions + place.x);
}

} // namespace

SurfacePoint::Curvatures SurfacePoint::principal_curvatures() const {
    const Mat3& k = curvature;
    const double mean = 0.5 * (k[0].x + k[1].y + k[2].z), squares = dot(k[0], k[0]) + dot(k[1], k[1]) + dot(k[2], k[2]);
    const double spread = std::sqrt(std::max(0.5 * squares - mean * mean, 0.0));
    return {mean - spread, mean + spread};
}

Implicit::Implicit(Tape tape, const Aabb& clip)
    : tape_(std::move(tape)), clip_(clip), extent_(tight_extent(tape_, clip)), programs_{Program(tape_)} {
    if (extent_.empty())
        return;
    // Far from the origin, rounding sets the tolerances.
    size_ = std::max(length(extent_.size()), 1e-4 * length(extent_.centre()));
    regions_per_metre_ = static_cast<double>(regions) / extent_.size();
    std::vector tapes{tape_};
    program_of_region_.resize(region_index(glm::ivec3{regions - 1}) + 1);
    specialise(tapes, 0, glm::ivec3{0}, regions);
    for (const Tape& local : std::span{tapes}.subspan(1))
        programs_.emplace_back(local);
}

void Implicit::specialise(std::vector<Tape>& tapes, std::uint32_t tape, const glm::ivec3& first, int count) {
    const Aabb box{extent_.min + Vec3{first} / regions_per_metre_,
                   extent_.min + Vec3{first + count} / regions_per_metre_};
    Tape local = specialised(tapes[tape], box.grown(1e-6 * size_));
    if (10 * local.code.size() < 9 * tapes[tape].code.size()) {
        const auto known = std::ranges::find(tapes, local);
        tape = static_cast<std::uint32_t>(known - tapes.begin());
        if (known == tapes.end())
            tapes.push_back(std::move(local));
    }
    if (count == 1)
        program_of_region_[region_index(first)] = tape;
    else
        for (int octant = 0; octant < 8; ++octant)
            specialise(tapes, tape, first + count / 2 * glm::ivec3{octant & 1, octant >> 1 & 1, octant >> 2},
                       count / 2);
}

const Program& Implicit::program_near(const Vec3& point) const {
    if (programs_.size() < 2 || !extent_.contains(point))
        return programs_[0];
    const glm::ivec3 place{(point - extent_.min) * regions_per_metre_};
    return programs_[program_of_region_[region_index(glm::min(place, regions - 1))]];
}

bool Implicit::inside(const Vec3& point) const {
    return extent_.contains(point) && program_near(point).value(point) <= 0;
}

/// Of the formula or of a side of the clip, whichever the point seems to be farther outside.
Jet Implicit::jet(const Vec3& point) const {
    const Jet own = moderated(program_near(point).jet(point));
    const Vec3 beyond = glm::max(clip_.min - point, point - clip_.max);
    const int axis = beyond.x >= beyond.y && beyond.x >= beyond.z ? 0 : beyond.y >= beyond.z ? 1 : 2;
    if (!(beyond[axis] * length(own.gradient()) > own.value()))
        return own;
    Vec3 outward{0};
    outward[axis] = point[axis] > clip_.centre()[axis] ? 1 : -1;
    return Jet::linear(beyond[axis], outward);
}

std::optional<SurfacePoint> Implicit::newton(const Ray& line, double low, double high) const {
    const double off = standoff * size_;
    double t = 0;
    for (int iteration = 0; iteration < 8; ++iteration) {
        const Jet at = jet(line.at(t + off));
        const double slope = dot(at.gradient(), line.direction);
        if (!(slope > 1e-3 * length(at.gradient())))
            break;
        // Schroeder's step, which unlike Newton's is as good for f^3 as for f.
        const double plain = at.value() / slope;
        const double order = 1 - plain * dot(line.direction, at.hessian() * line.direction) / slope;
        const double step = order > 0.1 && order < 4 ? plain / order : plain;
        t += off - step;
        if (!(t >= low && t <= high))
            break;
        if (std::abs(step) > 20 * off)
            continue;
        // Flush faces of a union or a difference leave sheets where f is zero but does not change sign.
        if (inside(line.at(t - 0.1 * off)) && (at.value() > 0 || !inside(line.at(t + 0.1 * off))))
            return from_jet(line.at(t), at);
        break;
    }
    return std::nullopt;
}

Vec3 Implicit::bisect(Vec3 in, Vec3 out) const {
    for (int step = 0; step < 60 && length(out - in) > 1e-13 * size_; ++step) {
        const Vec3 middle = 0.5 * (in + out);
        (inside(middle) ? in : out) = middle;
    }
    return 0.5 * (in + out);
}

SurfacePoint Implicit::shape_at(const Vec3& position, const Vec3& outward) const {
    for (const double side : {0.1, -0.1}) {
        const Jet at = jet(position + side * standoff * size_ * outward);
        if (is_finite(at.gradient()) && std::abs(at.value()) < standoff * size_ * length(at.gradient()) &&
            dot(at.gradient(), outward) > 0)
            return from_jet(position, at);
    }
    // The formula jumps here, or ends, so the shape must come from neighbouring points of the surface.
    const double near = 1e-7 * size_, far = 1e-4 * size_;
    Vec3 u = perpendicular(outward), v = cross(outward, u);
    const Vec3 normal = normalize(outward - height(position + near * u, outward, near) / near * u -
                                  height(position + near * v, outward, near) / near * v);
    u = perpendicular(normal);
    v = cross(normal, u);
    const auto bend = [&](const Vec3& tangent) {
        const double ahead = height(position + far * tangent, normal, 0.02 * far);
        const double behind = height(position - far * tangent, normal, 0.02 * far);
        return std::abs(ahead - behind) < 1e-4 * far ? -(ahead + behind) / (far * far) : 0; // Zero beside a crease.
    };
    const double uu = bend(u), vv = bend(v), uv = 0.5 * (bend(u + v) - uu - vv);
    return {position, normal, outerProduct(uu * u + uv * v, u) + outerProduct(uv * u + vv * v, v)};
}

/// How far the surface is from `point` along `outward`, if that is within some hundreds of `scale`; else zero.
double Implicit::height(const Vec3& point, const Vec3& outward, double scale) const {
    for (const double reach : {2 * scale, 32 * scale, 512 * scale})
        if (inside(point - reach * outward) && !inside(point + reach * outward))
            return dot(bisect(point - reach * outward, point + reach * outward) - point, outward);
    return 0;
}

std::optional<SurfacePoint> Implicit::project(const Vec3& point, const Vec3& outward, double reach,
                                              bool thorough) const {
    if (auto found = newton({point, outward}, -reach, reach))
        return found;
    Vec3 last = point + 0.01 * standoff * size_ * outward;
    const bool started_inside = inside(last);
    if (!thorough && inside(point + (started_inside ? reach : -reach) * outward) == started_inside)
        return std::nullopt;
    for (const double share : {1e-5, 0.02, 0.1, 0.3, 0.6, 1.0}) {
        const Vec3 next = point + (started_inside ? share : -share) * reach * outward;
        if (inside(next) != started_inside)
            return shape_at(started_inside ? bisect(last, next) : bisect(next, last), outward);
        last = next;
    }
    return std::nullopt;
}

SurfacePoint Implicit::crossing(const Vec3& in, const Vec3& out, double guess) const {
    const double span = length(out - in);
    const Vec3 outward = (out - in) / span;
    if (auto found = newton({in + guess * (out - in), outward}, -guess * span, (1 - guess) * span))
        return *found;
    return shape_at(bisect(in, out), outward);
}

std::optional<RayHit> Implicit::cast_ray(const Ray& ray, double limit) const {
    const double middle = dot(extent_.centre() - ray.origin, ray.direction);
    double t = std::max(middle - size_, 0.0);
    limit = std::min(limit, middle + size_);
    // Stretches that intervals settle are passed whole, and the others halved until a look at their end must do.
    bool was_inside = inside(ray.at(t));
    double finest = 1e-5 * size_;
    for (double stretch = size_, steps = 0; t < limit && t + finest > t; ++steps) {
        const double end = std::min(t + stretch, limit);
        Aabb box;
        box.include(ray.at(t));
        box.include(ray.at(end));
        const Interval range = box.overlaps(extent_) ? evaluate_interval(tape_, box) : Interval{1, 1, false};
        const bool settled =
            range.all_outside() || (range.all_inside() && clip_.contains(box.min) && clip_.contains(box.max));
        if (!settled && stretch > finest) {
            stretch /= 2;
            continue;
        }
        const bool is_inside = inside(ray.at(end));
        if (is_inside && !was_inside) {
            const SurfacePoint hit = crossing(ray.at(end), ray.at(t));
            return RayHit{dot(hit.position - ray.origin, ray.direction), hit.normal};
        }
        was_inside = is_inside;
        t = end;
        stretch *= 2;
        finest = std::max(finest, 1e-7 * steps * size_); // Loose intervals must not cost without bound.
    }
    return std::nullopt;
}

} // namespace carom::solids
