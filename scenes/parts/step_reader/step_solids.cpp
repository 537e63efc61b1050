#include "scenes/parts/step_reader/step_solids.h"

#include "scenes/parts/limits.h"

#include <carom/error.h>

#include <BRep_Builder.hxx>
#include <Interface_Check.hxx>
#include <Interface_Static.hxx>
#include <Quantity_Color.hxx>
#include <STEPCAFControl_ExternFile.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <StepData_StepModel.hxx>
#include <TDF_LabelSequence.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS_Compound.hxx>
#include <XCAFDoc_ColorTool.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <fmt/core.h>

#include <map>

namespace carom {
namespace {

AffineMap to_map(const TopLoc_Location& location) {
    const gp_Trsf& transform = location.Transformation();
    AffineMap map;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column)
            map.linear[column][row] = transform.Value(row + 1, column + 1);
        map.offset[row] = transform.Value(row + 1, 4);
    }
    return map;
}

/// Empty where Open CASCADE or the exporter made a name up.
std::string name_of(const TDF_Label& label) {
    Handle(TDataStd_Name) attribute;
    if (label.IsNull() || !label.FindAttribute(TDataStd_Name::GetID(), attribute))
        return {};
    const std::string name = TCollection_AsciiString{attribute->Get()}.ToCString();
    for (const std::string_view made_up : {"SOLID", "COMPOUND", "SHELL", "ASSEMBLY", "NONE", " "})
        if (name == made_up)
            return {};
    return name.starts_with("=>[") || name.starts_with("Open CASCADE STEP translator") ? "" : name;
}

void check_limit(std::size_t count, std::size_t limit, std::string_view noun) {
    if (count > limit)
        throw Error{fmt::format("more than the limit of {} {}", limit, noun)};
}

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

/// Follows the assembly tree down to its solids.
class AssemblyWalker {
public:
    AssemblyWalker(const Handle(TDocStd_Document) & document, StepSolids& result)
        : shapes_{XCAFDoc_DocumentTool::ShapeTool(document->Main())},
          colours_{XCAFDoc_DocumentTool::ColorTool(document->Main())}, result_{result} {}

    void walk_roots() {
        TDF_LabelSequence roots;
        shapes_->GetFreeShapes(roots);
        for (const TDF_Label& root : roots)
            walk(root, {}, 0);
    }

private:
    /// What a product takes from the assemblies above it.
    struct Context {
        AffineMap placement;
        std::string name;
        std::optional<Vec3> own_colour;     ///< Of this very use, which overrides the product's.
        std::optional<Vec3> default_colour; ///< Of an assembly above.
    };

    std::optional<Vec3> colour_of(const TDF_Label& label) const {
        Quantity_Color colour;
        if (!label.IsNull() && (colours_->GetColor(label, XCAFDoc_ColorSurf, colour) ||
                                colours_->GetColor(label, XCAFDoc_ColorGen, colour)))
            return Vec3{colour.Red(), colour.Green(), colour.Blue()};
        return std::nullopt;
    }

    TDF_Label label_within(const TDF_Label& product, const TopoDS_Shape& piece) const {
        TDF_Label label;
        return shapes_->FindSubShape(product, piece, label) ? label : TDF_Label{};
    }

    void walk(const TDF_Label& label, Context context, std::size_t depth) {
        check_limit(depth, part_limits::nesting, "levels of assembly");
        check_limit(++nodes_, part_limits::nodes, "components");
        TDF_Label product = label;
        context.own_colour.reset();
        if (XCAFDoc_ShapeTool::GetReferredShape(label, product)) {
            context.placement = context.placement * to_map(XCAFDoc_ShapeTool::GetLocation(label));
            context.own_colour = colour_of(label);
        }
        if (std::string name = name_of(product); !name.empty())
            context.name = std::move(name);
        for (const std::optional<Vec3>& colour : {colour_of(product), context.own_colour})
            context.default_colour = colour ? colour : context.default_colour;

        TDF_LabelSequence components;
        if (!XCAFDoc_ShapeTool::GetComponents(product, components))
            add_product(product, context);
        for (const TDF_Label& component : components)
            walk(component, context, depth + 1);
    }

    void add_product(const TDF_Label& product, const Context& context) {
        const std::vector<TopoDS_Shape> pieces = split(XCAFDoc_ShapeTool::GetShape(product));
        for (const TopoDS_Shape& piece : pieces) {
            const auto [entry, is_new] =
                numbers_.try_emplace({piece.TShape().get(), piece.Orientation()}, result_.solids.size());
            if (is_new)
                result_.solids.push_back(piece.Located({}));

            const TDF_Label label = label_within(product, piece);
            std::optional<Vec3> colour = context.own_colour ? context.own_colour : colour_of(label);
            colour = colour ? colour : context.default_colour;
            for (TopExp_Explorer face{piece, TopAbs_FACE}; face.More() && !colour; face.Next())
                colour = colour_of(label_within(product, face.Current()));
            const std::string own_name = pieces.size() > 1 || context.name.empty() ? name_of(label) : "";
            const bool both = !context.name.empty() && !own_name.empty();
            result_.uses.push_back(
                {{entry->second, context.placement * to_map(piece.Location()), colour.value_or(Vec3{-1})},
                 context.name + (both ? "/" : "") + own_name});
            check_limit(result_.uses.size(), part_limits::parts, "parts");
        }
    }

    Handle(XCAFDoc_ShapeTool) shapes_;
    Handle(XCAFDoc_ColorTool) colours_;
    StepSolids& result_;
    std::map<std::pair<const TopoDS_TShape*, TopAbs_Orientation>, std::size_t> numbers_;
    std::size_t nodes_ = 0;
};

/// The parser passes over what it cannot read. That is fatal where geometry or structure would go missing.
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
        if (type.starts_with("StepShape_") || type.starts_with("StepGeom_") ||
            type.starts_with("StepRepr_NextAssembly"))
            throw Error{fmt::format("entity #{} is damaged: {}", model->IdentLabel(model->Value(i)),
                                    model->Check(i, true)->CFail(1))};
    }
}

} // namespace

StepSolids read_step_solids(std::istream& text, const std::string& path, const Message_ProgressRange& progress) {
    STEPCAFControl_Reader reader;
    Interface_Static::SetIVal("read.stepcaf.subshapes.name", 1);
    reader.SetGDTMode(false);
    reader.SetLayerMode(false);
    reader.SetPropsMode(false);
    reader.SetViewMode(false);
    if (reader.ChangeReader().ReadStream(path.c_str(), text) != IFSelect_RetDone)
        throw Error{"the STEP text is damaged"};
    check_entities(reader.Reader().StepModel());

    Handle(TDocStd_Document) document = new TDocStd_Document{"BinXCAF"};
    if (!reader.Transfer(document, progress))
        throw Error{"there are no solids or faces in it"};
    for (NCollection_DataMap<TCollection_AsciiString, Handle(STEPCAFControl_ExternFile)>::Iterator file{
             reader.ExternFiles()};
         file.More(); file.Next())
        if (!file.Value()->GetTransferStatus())
            throw Error{fmt::format("cannot read '{}', which it refers to", file.Key().ToCString())};
    StepSolids result;
    AssemblyWalker{document, result}.walk_roots();
    return result;
}

} // namespace carom
