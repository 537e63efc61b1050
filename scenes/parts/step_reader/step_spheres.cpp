#include "scenes/parts/step_reader/step_spheres.h"

#include <Geom_Axis2Placement.hxx>
#include <StepData_StepModel.hxx>
#include <StepGeom_Axis2Placement3d.hxx>
#include <StepGeom_Direction.hxx>
#include <StepGeom_SphericalSurface.hxx>
#include <StepShape_FaceSurface.hxx>
#include <StepToGeom.hxx>
#include <TColStd_HArray1OfReal.hxx>
#include <TopExp_Explorer.hxx>
#include <TransferBRep.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>
#include <gp_Ax2.hxx>

#include <algorithm>
#include <map>

namespace carom::inline parts {
namespace {

Handle(StepShape_FaceSurface) face_numbered(STEPControl_Reader& reader, int number) {
    return Handle(StepShape_FaceSurface)::DownCast(reader.StepModel()->Value(number));
}

Handle(StepGeom_SphericalSurface) sphere_of(const Handle(StepShape_FaceSurface) & face) {
    return Handle(StepGeom_SphericalSurface)::DownCast(face->FaceGeometry());
}

} // namespace

std::vector<int> inverted_spheres(STEPControl_Reader& reader) {
    std::map<const TopoDS_TShape*, int> numbers;
    for (int number = 1; number <= reader.StepModel()->NbEntities(); ++number)
        if (const auto face = face_numbered(reader, number))
            for (TopExp_Explorer made{
                     TransferBRep::ShapeResult(reader.WS()->TransferReader()->TransientProcess(), face), TopAbs_FACE};
                 made.More(); made.Next())
                numbers[made.Current().TShape().get()] = number;
    std::vector<int> inverted;
    for (TopExp_Explorer shell{reader.OneShape(), TopAbs_SHELL}; shell.More(); shell.Next()) {
        // A whole shell may be turned over too. Other surfaces are the surer guide to that.
        std::vector<std::pair<int, int>> spheres;
        int votes = 0;
        for (TopExp_Explorer made{shell.Current(), TopAbs_FACE}; made.More(); made.Next()) {
            const auto found = numbers.find(made.Current().TShape().get());
            if (found == numbers.end())
                continue;
            const auto face = face_numbered(reader, found->second);
            const int sense = (made.Current().Orientation() == TopAbs_FORWARD) == face->SameSense() ? 1 : -1;
            if (sphere_of(face))
                spheres.emplace_back(found->second, sense);
            votes += sphere_of(face) ? sense : 3 * sense;
        }
        for (const auto& [number, sense] : spheres)
            if (sense * votes <= 0 && std::ranges::count(inverted, number) == 0)
                inverted.push_back(number);
    }
    return inverted;
}

void turn_seam(STEPControl_Reader& reader, int face, double angle) {
    const auto old = sphere_of(face_numbered(reader, face));
    const gp_Ax2 axes = StepToGeom::MakeAxis2Placement(old->Position())->Ax2();
    const gp_Dir seam = axes.XDirection().Rotated(axes.Axis(), angle);
    const Handle(TColStd_HArray1OfReal) ratios = new TColStd_HArray1OfReal{1, 3};
    for (int k = 1; k <= 3; ++k)
        ratios->SetValue(k, seam.Coord(k));
    const Handle(StepGeom_Direction) direction = new StepGeom_Direction;
    direction->Init(old->Name(), ratios);
    const Handle(StepGeom_Axis2Placement3d) place = new StepGeom_Axis2Placement3d;
    place->Init(old->Name(), old->Position()->Location(), old->Position()->HasAxis(), old->Position()->Axis(), true,
                direction);
    const Handle(StepGeom_SphericalSurface) sphere = new StepGeom_SphericalSurface;
    sphere->Init(old->Name(), place, old->Radius());
    face_numbered(reader, face)->SetFaceGeometry(sphere);
}

} // namespace carom::inline parts
