#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <TopoDS_Shape.hxx>

#include <string>

namespace carom::inline parts {

/// The solids of the representation that starts a STEP file, in millimetres. A shell or loose faces count as one too.
/// Throws Error.
std::vector<TopoDS_Shape> read_step_solids(const std::string& text);

/// Triangles that stay within `deflection` of a solid's faces.
struct MeshedSolid {
    TriangleMesh mesh;
    int failed_faces = 0;
    std::size_t open_edges = 0;
};
MeshedSolid mesh_step_solid(const TopoDS_Shape& solid, double deflection);

} // namespace carom::inline parts
