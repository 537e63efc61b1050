#pragma once

#include "render/draw/instance_painter.h"

namespace carom {

/// The plane that serves as the ground, if any faces up well enough.
const DrawPlane* find_ground(const std::vector<DrawPlane>& planes, const Vec3& up);

/// The sky, the ground and its grid. Drawn after the opaque bodies, so that only what shows of it is shaded.
struct Backdrop {
    const DrawList& list;
    const Camera& camera;
    const Light& light;
    const Batch& bodies;
    Aabb body_bounds; ///< Relative to the eye.
    bool shadowed = false;

    void draw(Shading& shading, InstancePainter& painter) const;

private:
    void draw_sky(Shading& shading, const DrawPlane* ground) const;
    void draw_ground(Shading& shading, const DrawPlane& ground) const;
    void draw_contact_shade(Shading& shading, InstancePainter& painter, const DrawPlane& ground) const;
    void use_ground_program(Shading& shading, const DrawPlane& plane, unsigned variant) const;
};

} // namespace carom
