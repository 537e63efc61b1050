#include "scenes/parts/step_reader/step_solids.h"

#include "collision/mesh/topology.h"

#include <BRepBuilderAPI_Copy.hxx>
#include <BRepBuilderAPI_NurbsConvert.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Poly_Triangulation.hxx>
#include <ShapeUpgrade_ShapeDivideAngle.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>

namespace carom::inline parts {
namespace {

/// The most that a curve may turn along one edge of a triangle, in radians, so that small holes stay round.
constexpr double largest_turn = 0.35;

MeshedSolid mesh_faces(const TopoDS_Shape& solid, double deflection) {
    const BRepMesh_IncrementalMesh mesher{solid, deflection, false, largest_turn, true};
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
    // Poles and apexes give degenerate triangles, which are no defect of the file.
    result.open_edges = result.mesh.triangles.empty() ? SIZE_MAX : repair(result.mesh).open_edges;
    return result;
}

TopoDS_Shape as_splines(const TopoDS_Shape& solid) {
    return BRepBuilderAPI_NurbsConvert{solid, true}.Shape();
}

TopoDS_Shape in_sectors(const TopoDS_Shape& solid) {
    constexpr double largest_sector = 2; // radians
    ShapeUpgrade_ShapeDivideAngle divider{largest_sector, BRepBuilderAPI_Copy{solid}.Shape()};
    divider.Perform();
    return divider.Result();
}

} // namespace

MeshedSolid mesh_step_solid(const TopoDS_Shape& solid, double deflection) {
    MeshedSolid best = mesh_faces(solid, deflection);
    if (solid.ShapeType() != TopAbs_SOLID)
        return best;
    // The mesher leaves holes in some sound solids, at countersinks and cross-drilled bores above all. The same
    // surfaces described in another way take another path through it.
    for (const auto redescribe : {as_splines, in_sectors}) {
        if (best.open_edges == 0)
            break;
        try {
            MeshedSolid other = mesh_faces(redescribe(solid), deflection);
            if (other.open_edges < best.open_edges)
                best = std::move(other);
        } catch (const Standard_Failure&) {
            // The best so far stands, and its holes are reported.
        }
    }
    // A face too small to leave a hole is not missed.
    best.failed_faces = best.open_edges == 0 ? 0 : best.failed_faces;
    return best;
}

} // namespace carom::inline parts
