#include "render/draw/box_rims.h"

namespace carom::inline render {
namespace {

constexpr std::size_t max_boxes = 250;
/// Pixels. The steps of shorter edges do not catch the eye.
constexpr double min_length = 16;
constexpr double width = 1.5, darkening = 0.32;

} // namespace

DrawList box_rims(const std::vector<Instance>& boxes, const Camera& camera, const Projection& view) {
    DrawList rims;
    if (boxes.size() > max_boxes)
        return rims;
    for (const Instance& box : boxes) {
        const Pose pose{camera.eye() + Vec3(box.centre), box.orientation()};
        const Vec3 half(box.size),
            to_eye = conjugate(pose.orientation) * -(view.orthographic ? view.forward() : Vec3(box.centre));
        const auto faces_eye = [&](const Vec3& side, int axis) {
            return side[axis] * to_eye[axis] > (view.orthographic ? 0 : half[axis]);
        };
        const double pixel = view.pixel_at(-view.seen(box.centre).z);
        const Stroke stroke{mix(box.colour, rgb(0x000010), darkening),
                            static_cast<float>(width * camera.viewport.y / view.height)};
        for (int edge = 0; edge < 12; ++edge) {
            const int along = edge / 4, u = (along + 1) % 3, v = (along + 2) % 3;
            Vec3 side{0};
            side[u] = edge & 1 ? 1 : -1;
            side[v] = edge & 2 ? 1 : -1;
            if (faces_eye(side, u) != faces_eye(side, v) && 2 * half[along] > min_length * pixel)
                rims.lines.push_back({pose.to_world((side - Mat3{1}[along]) * half),
                                      pose.to_world((side + Mat3{1}[along]) * half), stroke});
        }
    }
    return rims;
}

} // namespace carom::inline render
