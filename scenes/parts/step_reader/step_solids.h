#pragma once

#include "scenes/parts/formats/step_messages.h"

#include <Message_ProgressRange.hxx>
#include <TopoDS_Shape.hxx>

#include <iosfwd>

namespace carom {

/// The exact solids of a STEP file, in millimetres, and where they are used.
struct StepSolids {
    struct Use {
        StepInstance instance;
        std::string name;
    };
    std::vector<TopoDS_Shape> solids; ///< A shell or loose faces count as one too.
    std::vector<Use> uses;
    std::vector<std::string> warnings;
};

/// `path` locates other files that this one refers to. Throws Error.
StepSolids read_step_solids(std::istream& text, const std::string& path, const Message_ProgressRange& progress);

/// Triangles that stay within `deflection` of a solid's faces.
struct MeshedSolid {
    TriangleMesh mesh;
    int failed_faces = 0;
    std::size_t open_edges = 0;
};
MeshedSolid mesh_step_solid(const TopoDS_Shape& solid, double deflection);

} // namespace carom
