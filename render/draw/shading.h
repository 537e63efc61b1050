#pragma once

#include "render/draw/projection.h"
#include "render/gl/objects.h"
#include "render/gl/program.h"

#include <map>

namespace carom::inline render {

/// The switches that a shader is compiled with, as bits. Each is a #define of its name in capitals.
struct Variant {
    enum : unsigned {
        orthographic = 1U << 0U, ///< Follows the view.
        fine = 1U << 1U,         ///< Follows the quality.
        depth_only = 1U << 2U,
        shadowed = 1U << 3U,
        see_through = 1U << 4U,
        crowd = 1U << 5U,
        points = 1U << 6U,
        vertex_colours = 1U << 7U,
        section = 1U << 8U,
        grid = 1U << 9U
    };
};

/// Where the light comes from.
struct Light {
    Vec3 sun{0, 1, 0}; ///< Towards the sun.
    Vec3 up{0, 1, 0};  ///< Towards the top of the sky.
    Projection shadow_view;
};

/// The shader programs, compiled when first needed, and the uniforms that they all share (frame.glsl).
class Shading {
public:
    /// Unit 0 is left for the picture of what is being drawn.
    static constexpr int shadow_unit = 1, shadow_depth_unit = 2, ground_shadow_unit = 3;

    void set_fine(bool fine) { fine_ = fine; }
    bool fine() const { return fine_; }
    /// What is drawn from now on is seen through `view`.
    void set_view(const Projection& view, const Light& light);
    const Projection& view() const { return view_; }

    /// Starts using the program of these two shader files. `code` is put before them.
    const GlProgram& use(const char* vertex_file, const char* fragment_file, unsigned variant = 0,
                         const std::string& code = {});
    /// Runs the program in use, whose vertex shader is screen.vert or like it, over the viewport.
    void fill_screen() const;
    /// The same within a rectangle.
    void fill(const PixelRect& area) const;
    /// Draws vertices that their shader makes from nothing but their numbers.
    void draw_strip(int vertices) const;

private:
    void forget_old_generated_programs();

    struct Entry {
        GlProgram program;
        bool generated = false;
        std::uint64_t last_use = 0;
    };

    std::map<std::string, Entry> programs_;
    std::uint64_t uses_ = 0;
    GlBuffer uniforms_;
    GlVertexArray no_attributes_;
    Projection view_;
    bool fine_ = false;
};

} // namespace carom::inline render
