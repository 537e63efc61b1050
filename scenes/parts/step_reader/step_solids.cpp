#include "scenes/parts/step_reader/step_solids.h"

#include "scenes/parts/step_reader/step_spheres.h"

#include <carom/error.h>

#include <BRep_Builder.hxx>
#include <Interface_Check.hxx>
#include <STEPControl_Reader.hxx>
#include <StepData_StepModel.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS_Compound.hxx>
#include <fmt/core.h>

#include <span>
#include <sstream>

namespace carom::inline parts {
namespace {

/// The solids of a shape, then any shells outside them, then any faces outside those.
std::vector<TopoDS_Shape> split(const TopoDS_Shape& shape) {
    std::vector<TopoDS_Shape> pieces;
    for (TopExp_Explorer solid{shape, TopAbs_SOLID}; solid.More(); solid.Next())
        pieces.push_back(solid.Current());
    for (TopExp_Explorer shell{shape, TopAbs_SHELL, TopAbs_SOLID}; shell.More(); shell.Next())
        pieces.push_back(shell.Current());
    if (TopExp_Explorer face{shape, TopAbs_FACE, TopAbs_SHELL}; face.More()) {
        TopoDS_Compound loose;
        BRep_Builder{}.MakeCompound(loose);
        for (; face.More(); face.Next())
            BRep_Builder{}.Add(loose, face.Current());
        pieces.push_back(loose);
    }
    return pieces;
}

/// The parser passes over what it cannot read. That is fatal where geometry would go missing.
void check_entities(const Handle(StepData_StepModel) & model) {
    const Handle(Interface_Check) whole = model->GlobalCheck();
    for (int i = 1; i <= whole->NbFails(); ++i) {
        const std::string_view cause = whole->CFail(i);
        if (cause.find("Parsing") != cause.npos || cause.find("Syntax") != cause.npos)
            throw Error{fmt::format("the STEP text is damaged: {}", cause)};
    }
    for (int i = 1; i <= model->NbEntities(); ++i) {
        if (!model->IsErrorEntity(i))
            continue;
        const std::string_view type = model->Value(i)->DynamicType()->Name();
        if (type.starts_with("StepShape_") || type.starts_with("StepGeom_"))
            throw Error{fmt::format("entity #{} is damaged: {}", model->IdentLabel(model->Value(i)),
                                    model->Check(i, true)->CFail(1))};
    }
}

/// The seams of `spheres` are first turned by so many fifths of a turn.
void transfer(STEPControl_Reader& reader, const std::string& text, std::span<const int> spheres, int fifths) {
    std::istringstream stream{text};
    if (reader.ReadStream("body", stream) != IFSelect_RetDone)
        throw Error{"the STEP text is damaged"};
    check_entities(reader.StepModel());
    for (const int face : spheres)
        turn_seam(reader, face, 2 * pi * fifths / 5);
    reader.TransferOne(1);
}

} // namespace

std::vector<TopoDS_Shape> read_step_solids(const std::string& text) {
    TopoDS_Shape shape;
    std::vector<int> wrong;
    for (int fifths = 0; fifths == 0 || (fifths < 5 && !wrong.empty()); ++fifths) {
        STEPControl_Reader reader;
        transfer(reader, text, wrong, fifths);
        if (std::vector<int> still = inverted_spheres(reader); fifths == 0) {
            shape = reader.OneShape();
            wrong = std::move(still);
        } else if (still.empty()) {
            shape = reader.OneShape();
            break;
        }
    }
    std::vector<TopoDS_Shape> solids = split(shape);
    if (solids.empty())
        throw Error{"the geometry is damaged: no face can be made of it"};
    return solids;
}

} // namespace carom::inline parts
