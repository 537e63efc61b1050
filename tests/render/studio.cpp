#include "tests/render/studio.h"

#include "collision/mesh/builders.h"

#include <algorithm>

namespace carom {

int count(const Picture& picture, const std::function<bool(Rgba)>& matches) {
    return static_cast<int>(std::count_if(picture.pixels.begin(), picture.pixels.end(), matches));
}

int count_differences(const Picture& a, const Picture& b, int tolerance) {
    int differences = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
        const Rgba p = a.pixels[i], q = b.pixels.at(i);
        differences += std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)}) > tolerance;
    }
    return differences;
}

const Picture& Studio::draw(DrawQuality quality) {
    const glm::ivec2 size(camera.viewport);
    return picture = renderer.picture(list, camera, size.x, size.y, quality);
}

Rgba Studio::at(const Vec3& point) const {
    const glm::ivec2 pixel(camera.project(point).value());
    return picture.pixels.at(pixel.y * picture.width + pixel.x);
}

std::shared_ptr<TriangleMesh> cube_mesh(double half) {
    return std::make_shared<TriangleMesh>(build::box(Vec3{-half}, Vec3{half}));
}

} // namespace carom
