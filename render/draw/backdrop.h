#pragma once

#include "render/draw/instance_painter.h"
#include "render/draw/shot.h"

namespace carom::inline render {

/// The plane that serves as the ground, if any faces up well enough.
const DrawPlane* find_ground(const std::vector<DrawPlane>& planes, const Vec3& up);
/// The ground if the camera is above it, so that it is drawn solid and takes shadows.
const DrawPlane* solid_ground(const std::vector<DrawPlane>& planes, const Camera& camera);
/// How far a shadow falls from a point at this height above the ground.
double shadow_fall(const DrawPlane& ground, double height, const Vec3& sun);

/// The sky, the ground and its grid. Drawn after the opaque bodies, so that only what shows of it is shaded.
struct Backdrop {
    const Shot& shot;

    void draw(Shading& shading, InstancePainter& painter) const;

private:
    void draw_sky(Shading& shading, const DrawPlane* ground) const;
    void draw_ground(Shading& shading, const DrawPlane& ground) const;
    void draw_contact_shade(Shading& shading, InstancePainter& painter, const DrawPlane& ground) const;
    void use_ground_program(Shading& shading, const DrawPlane& plane, unsigned variant) const;
};

} // namespace carom::inline render
