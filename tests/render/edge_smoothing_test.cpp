#include "collision/base/random.h"
#include "render/draw/shading.h"
#include "render/gl/render_target.h"
#include "render/picture/edge_smoothing.h"
#include "tests/render/studio.h"

#include <doctest/doctest.h>
#include <epoxy/gl.h>

using namespace carom;

namespace {

constexpr PixelRect whole{0, 0, 61, 37};

/// A gentle gradient with a slanting edge and a patch of noise.
PixelBlock rough_pixels() {
    Random random;
    PixelBlock block(whole);
    for (int y = 0; y < whole.height; ++y)
        for (int x = 0; x < whole.width; ++x) {
            const int colour = x > 45 ? random.below(1 << 24) : 3 * y > x + 20 ? 0x20f0a0 : 0x000101 * (x + y / 2);
            block.pixels[block.index(x, y)] = 0xff000000U | static_cast<std::uint32_t>(colour);
        }
    return block;
}

} // namespace

TEST_CASE_FIXTURE(Studio, "the processor smooths edges as the shader does") {
    const PixelRect part{3, 1, 57, 33};
    RenderTarget rough, by_shader, by_processor;
    for (RenderTarget* target : {&rough, &by_shader, &by_processor}) {
        target->resize(whole.width, whole.height);
        target->write(rough_pixels());
    }
    const Picture before = read_framebuffer(whole.width, whole.height);
    by_processor.write(smooth_edges(rough_pixels(), part));
    const Picture after = read_framebuffer(whole.width, whole.height);

    Shading shading;
    shading.set_view({.width = whole.width, .height = whole.height}, {});
    by_shader.bind();
    glBindTexture(GL_TEXTURE_2D, rough.texture());
    shading.use("screen.vert", "smooth_edges.frag");
    shading.fill(part);
    CHECK(count_differences(before, after, 8) > 300);
    CHECK(count_differences(read_framebuffer(whole.width, whole.height), after, 1) == 0);
}

TEST_CASE("smoothing leaves the outermost pixels, which have no neighbours") {
    const PixelBlock rough = rough_pixels(), smooth = smooth_edges(rough, whole);
    for (int y = 0; y < whole.height; ++y)
        for (int x = 0; x < whole.width; ++x)
            if (x == 0 || y == 0 || x == whole.width - 1 || y == whole.height - 1)
                REQUIRE(smooth.pixels[smooth.index(x, y)] == rough.pixels[rough.index(x, y)]);
}

TEST_CASE_FIXTURE(Studio, "pixels that are written to a target are read back from the same place") {
    RenderTarget target;
    for (const auto layout : {RenderTarget::Layout::window, RenderTarget::Layout::texture}) {
        target.resize(100, 90, layout);
        PixelBlock block = rough_pixels();
        block.area.x = 7;
        block.area.y = 11;
        target.write(block);
        CHECK(target.read(block.area).pixels == block.pixels);
    }
}
