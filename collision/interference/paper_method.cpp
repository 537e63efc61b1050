#include "collision/interference/paper_method.h"

#include "collision/interference/skin.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

constexpr int image_size = 800;

Aabb bounds_in(const Mat3& frame, const TriangleMesh& mesh) {
    Aabb box;
    for (const Vec3& vertex : mesh.vertices)
        box.include(frame * vertex);
    return box;
}

/// Nothing if the boxes are apart sideways, or the moving one is already past the other.
std::optional<SweepView> view_of_overlap(const Mat3& frame, const Aabb& moving, const Aabb& fixed) {
    Aabb box{glm::max(moving.min, fixed.min), glm::min(moving.max, fixed.max)};
    if (box.min.x >= box.max.x || box.min.y >= box.max.y || moving.min.z >= fixed.max.z)
        return std::nullopt;
    const double front = std::min(moving.min.z, fixed.min.z), back = std::max(moving.max.z, fixed.max.z);
    box.min.z = front - 0.01 * (back - front);
    box.max.z = back + 0.01 * (back - front);
    return SweepView{frame, box, image_size, image_size};
}

/// Whether the pixel and its eight neighbours are all red.
bool survives_erosion(const StencilImage& image, int x, int y) {
    if (x == 0 || y == 0 || x + 1 == image.width || y + 1 == image.height)
        return false;
    for (int row = y - 1; row <= y + 1; ++row) {
        const std::uint8_t* values = &image.values[static_cast<std::size_t>(row) * image.width + x - 1];
        if (values[0] < 2 || values[1] < 2 || values[2] < 2)
            return false;
    }
    return true;
}

Interference entry_of(const StencilImage& image) {
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x)
            if (survives_erosion(image, x, y))
                return Interference::collision;
    return Interference::contact;
}

StencilImage eroded(const StencilImage& image) {
    StencilImage result = image;
    auto value = result.values.begin();
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x, ++value)
            if (*value >= 2 && !survives_erosion(image, x, y))
                *value = 1;
    return result;
}

} // namespace

void fill_paper_matrix(InterferenceMatrix& matrix, std::span<const Part> parts, std::span<const int> members,
                       InterferenceCamera& camera, Progress& progress) {
    const Mat3 frame = frame_along(matrix.direction);
    std::vector<Aabb> boxes(parts.size());
    for (const int part : members)
        boxes[part] = bounds_in(frame, parts[part].mesh);

    StencilImage image;
    double done = 0;
    for (const int moving : members) {
        for (const int fixed : members) {
            progress.report(++done / static_cast<double>(members.size() * members.size()));
            const std::optional<SweepView> view = view_of_overlap(frame, boxes[moving], boxes[fixed]);
            if (moving != fixed && view && camera.stencil_pass(moving, fixed, *view, false, image))
                matrix.at(moving, fixed) = entry_of(image);
        }
    }
}

CellStencils cell_stencils(const TriangleMesh& moving, const TriangleMesh& fixed, const Vec3& direction,
                           InterferenceCamera& camera) {
    const Mat3 frame = frame_along(direction);
    CellStencils result;
    if (const std::optional<SweepView> view =
            view_of_overlap(frame, bounds_in(frame, moving), bounds_in(frame, fixed))) {
        result.view = *view;
        camera.set_meshes(std::array{&moving, &fixed});
        if (camera.stencil_pass(0, 1, *view, true, result.before))
            result.entry = entry_of(result.before);
        camera.set_meshes({});
        result.after = eroded(result.before);
    }
    return result;
}

} // namespace carom::inline interference
