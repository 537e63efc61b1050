// Compiled once for each instruction set, all of which give the same bits.

#include "physics/contacts/mid_phase.h"

#include "collision/base/prefetch.h"
#include "collision/base/simd.h"
#include "collision/pipeline/tolerances.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/contacts/mid_phase.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "collision/shapes/box_gaps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace carom::physics::HWY_NAMESPACE {
using namespace simd::HWY_NAMESPACE;

HWY_INLINE V4 read(const MovingBox* boxes, const IndexPair* pairs, Index IndexPair::*end, std::size_t offset) {
    return gather_quads([&](int lane) { return floats_at(boxes[pairs[lane].*end], offset); });
}

/// A MovingBox in each lane.
struct MovingBoxes {
    V4 place, motion, shape, turn;

    HWY_INLINE MovingBoxes(const MovingBox* boxes, const IndexPair* pairs, Index IndexPair::*end)
        : place(read(boxes, pairs, end, offsetof(MovingBox, centre))),
          motion(read(boxes, pairs, end, offsetof(MovingBox, travel))),
          shape(read(boxes, pairs, end, offsetof(MovingBox, half))),
          turn(read(boxes, pairs, end, offsetof(MovingBox, orientation))) {}
};

/// Positive where some axis parts the two by more than they may close.
HWY_INLINE V clearance(const MovingBoxes& a, const MovingBoxes& b) {
    const V3 travel = b.motion.xyz - a.motion.xyz;
    const V margin = hn::Max(hn::Sqrt(dot(travel, travel)) + a.place.w + b.place.w, hn::Max(a.motion.w, b.motion.w)) +
                     hn::Max(a.shape.w, b.shape.w);
    const V3 &p = a.turn.xyz, &q = b.turn.xyz, offset = b.place.xyz - a.place.xyz, twice = cross(offset, p + p);
    const BoxGaps<V> gaps(Rows::rotation(q * a.turn.w - p * b.turn.w - cross(p, q), a.turn.w * b.turn.w + dot(p, q)),
                          offset + twice * a.turn.w + cross(twice, p), a.shape.xyz, b.shape.xyz);
    const auto excess = [&](V gap, V cosine) HWY_ATTR {
        constexpr float least_sine_squared = 1e-2F; // Rounding would pass for a gap between edges that are parallel.
        return gap * hn::Abs(gap) - margin * margin * hn::Max(all(1) - cosine * cosine, all(least_sine_squared));
    };
    const auto most = [&](const V3& gap, const V3& cosine) HWY_ATTR {
        return greatest(V3{excess(gap.x, cosine.x), excess(gap.y, cosine.y), excess(gap.z, cosine.z)});
    };
    const Rows edges = gaps.across_edges(), &cosines = gaps.cosines;
    return hn::Max(hn::Max(greatest(gaps.past_faces_a()), greatest(gaps.past_faces_b())) - margin,
                   greatest(V3{most(edges.x, cosines.x), most(edges.y, cosines.y), most(edges.z, cosines.z)}));
}

/// Both arrays go on to a whole number of vectors.
void find_clearances(const MovingBox* boxes, const IndexPair* pairs, std::size_t count, float* out) {
    for (std::size_t k = 0; k < count; k += width)
        hn::StoreU(clearance({boxes, pairs + k, &IndexPair::a}, {boxes, pairs + k, &IndexPair::b}), Tag{}, out + k);
}

} // namespace carom::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::physics {

HWY_EXPORT(find_clearances);

namespace {

constexpr std::size_t pairs_ahead = 64; ///< How far on memory is asked for.

void sift_balls(const StepContext& context, std::vector<IndexPair>& pairs, ChunkWork& work) {
    constexpr auto slack = static_cast<float>(tolerance::slack);
    const double duration = context.interval(1);
    const auto fall = static_cast<float>(0.5 * length(context.state.gravity) * duration * duration);
    thread_local std::vector<IndexPair> watched;
    watched.resize(pairs.size());
    IndexPair *kept = pairs.data(), *watch = watched.data();
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        const IndexPair pair = pairs[k];
        prefetch(context.balls[pairs[std::min(k + pairs_ahead, pairs.size() - 1)].b]);
        // No branches: about half the pairs go each way.
        const Ball &a = context.balls[pair.a], &b = context.balls[pair.b];
        const float size = std::min(a.radius, b.radius), travel = a.travel + b.travel;
        const float margin = 2 * slack * size + (a.bulk || b.bulk ? travel + fall : 0);
        const Vec3f offset{b.centre - a.centre};
        const float reach = a.radius + b.radius + margin;
        const int apart = static_cast<int>(size > 0) & static_cast<int>(dot(offset, offset) > reach * reach);
        *kept = *watch = pair;
        kept += 1 - apart;
        watch += a.bulk && b.bulk ? 0 : apart;
    }
    pairs.resize(kept - pairs.data());
    work.watched.insert(work.watched.end(), watched.data(), watch);
}

/// Half the pairs of a heap of bricks end here. Bodies whose intervals differ are left for the narrow phase to join.
void sift_boxes(const StepContext& context, std::vector<IndexPair>& pairs) {
    constexpr std::size_t lanes = simd::HWY_NAMESPACE::most_lanes;
    thread_local std::vector<IndexPair> boxed;
    thread_local std::vector<float> clearances;
    boxed.resize(std::max(boxed.size(), pairs.size() + lanes));
    clearances.resize(boxed.size());
    IndexPair* end = boxed.data();
    for (const IndexPair pair : pairs) {
        const Ball &a = context.balls[pair.a], &b = context.balls[pair.b];
        prefetch(context.moving_boxes[b.boxed ? pair.b : pair.a]);
        *end = pair;
        end += static_cast<int>(a.boxed) & static_cast<int>(b.boxed) & static_cast<int>(a.intervals == b.intervals) &
               static_cast<int>(context.in_round(pair.a)) & static_cast<int>(context.in_round(pair.b));
    }
    std::fill_n(end, lanes, IndexPair{});
    HWY_DYNAMIC_DISPATCH(find_clearances)
    (context.moving_boxes.data(), boxed.data(), end - boxed.data(), clearances.data());
    IndexPair* kept = pairs.data();
    const IndexPair* next = boxed.data();
    const float* clearance = clearances.data();
    for (const IndexPair pair : pairs) {
        const int tested = static_cast<int>(next->a == pair.a) & static_cast<int>(next->b == pair.b);
        *kept = pair;
        kept += 1 - (tested & static_cast<int>(*clearance > 0));
        next += tested;
        clearance += tested;
    }
    pairs.resize(kept - pairs.data());
}

} // namespace

void mid_phase(StepContext& context, std::size_t chunk, std::vector<IndexPair>& pairs) {
    const std::span bodies{&context.balls[context.chunk_begin(chunk)],
                           context.chunk_end(chunk) - context.chunk_begin(chunk)};
    if (std::ranges::any_of(bodies, [](const Ball& body) { return body.radius > 0; }))
        sift_balls(context, pairs, context.work[chunk]);
    if (std::ranges::any_of(bodies, &Ball::boxed))
        sift_boxes(context, pairs);
}

} // namespace carom::physics
#endif
