#include "scenes/parts/step_reader/step_solids.h"

#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Poly_Triangulation.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>

namespace carom {
namespace {

/// The most that a curve may turn along one edge of a triangle, in radians, so that small holes stay round.
constexpr double largest_turn = 0.35;

MeshedSolid collect(const TopoDS_Shape& solid) {
    MeshedSolid result;
    for (TopExp_Explorer face{solid, TopAbs_FACE}; face.More(); face.Next()) {
        TopLoc_Location location;
        const Handle(Poly_Triangulation) patch = BRep_Tool::Triangulation(TopoDS::Face(face.Current()), location);
        if (patch.IsNull() || patch->NbTriangles() == 0) {
            ++result.failed_faces;
            continue;
        }
        const auto before = static_cast<std::uint32_t>(result.mesh.vertices.size());
        for (int i = 1; i <= patch->NbNodes(); ++i) {
            const gp_Pnt point = patch->Node(i).Transformed(location);
            result.mesh.vertices.emplace_back(point.X(), point.Y(), point.Z());
        }
        for (int i = 1; i <= patch->NbTriangles(); ++i) {
            int a = 0, b = 0, c = 0;
            patch->Triangle(i).Get(a, b, c);
            if (face.Current().Orientation() == TopAbs_REVERSED)
                std::swap(b, c);
            result.mesh.triangles.push_back({before + a - 1, before + b - 1, before + c - 1});
        }
    }
    return result;
}

} // namespace

MeshedSolid mesh_step_solid(const TopoDS_Shape& solid, double deflection) {
    const BRepMesh_IncrementalMesh mesher{solid, deflection, false, largest_turn, true};
    return collect(solid);
}

} // namespace carom
