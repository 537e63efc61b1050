#include "scenes/parts/formats/step_structure.h"

#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/step.h"
#include "scenes/parts/formats/step_geometry.h"
#include "scenes/parts/formats/step_index.h"
#include "scenes/parts/formats/zip_archive.h"

#include <carom/error.h>
#include <fmt/core.h>
#include <glm/matrix.hpp>

#include <algorithm>

namespace carom::inline parts {
namespace {

std::string name_in(const StepValue& value) {
    const std::string text = value.string();
    const std::string_view name = shortened(trim(text), part_limits::name_characters);
    for (const std::string_view made_up : {"SOLID", "COMPOUND", "SHELL", "ASSEMBLY", "NONE"})
        if (name == made_up)
            return {};
    return name.starts_with("=>") || name.starts_with("Open CASCADE STEP translator") ? "" : std::string{name};
}

/// An occurrence has a name, a description and a designator, and exporters fill them as they please.
std::string name_of_occurrence(const StepValue& occurrence) {
    for (const int place : {1, 2, -1}) {
        std::string name = name_in(occurrence[place]);
        const std::string stem = lowercase(name.substr(0, name.find_last_not_of("0123456789") + 1));
        if (!stem.empty() && stem != "nauo" && stem != "none" && !stem.starts_with('*') &&
            !stem.starts_with("next assembly"))
            return name;
    }
    return {};
}

std::string name_of_product(const StepValue& definition) {
    const StepValue product = definition.as("PRODUCT_DEFINITION")[2].entity()[2].entity();
    return name_in(product[trim(product[1].string()).empty() ? 0 : 1]);
}

AffineMap inverted(const AffineMap& map) {
    const Mat3 linear = inverse(map.linear);
    return {linear, -(linear * map.offset)};
}

bool contains(std::span<const StepValue> entities, const StepValue& entity) {
    return std::ranges::count(entities, entity.id(), &StepValue::id) > 0;
}

std::string step_text(PartInput& input) {
    if (input.bytes.starts_with("\x1f\x8b"))
        return decode_text(gunzip(input));
    if (!input.bytes.starts_with("PK"))
        return decode_text(std::move(input.bytes));
    ZipArchive archive{input};
    std::vector<std::string> names = archive.names();
    std::erase_if(names, [](const std::string& name) { return !is_step_file(name) || name.starts_with("__MACOSX"); });
    if (names.size() != 1)
        input.fail(fmt::format("the archive holds {} and not one: unpack it", counted(names.size(), "STEP file")));
    return decode_text(archive.read(names[0]));
}

/// What the readers of all the files share.
struct Reading {
    const PartInput& top;
    StepStructure structure;
    std::map<std::string, std::size_t> files; ///< The product that stands for each file that was referred to.
    std::size_t depth = 0;
};

class StructureReader {
public:
    /// `folder` is this file's, as seen from that of the top file.
    StructureReader(Reading& reading, PartInput& input, std::string folder)
        : reading_{reading}, structure_{reading.structure}, folder_{std::move(folder)},
          file_{step_text(input), input.name}, index_{file_}, triangles_{input} {}

    /// Gives the product that stands for the file.
    std::size_t read() {
        const std::size_t whole = structure_.products.size();
        structure_.products.emplace_back();
        std::vector<StepComponent> tops;
        for (const StepValue& product : index_.products)
            if (!index_.components.contains(product.id()) &&
                !(index_.representations[product].empty() && index_.occurrences[product].empty()))
                tops.push_back({product_of(product)});
        for (const StepValue& representation : index_.all_representations)
            if (index_.products.empty())
                tops.push_back({product_of(representation)});
        std::erase_if(tops, [&](const StepComponent& top) { return mapped_.contains(top.product); });
        if (tops.size() == 1)
            tops[0].whole_file = true;
        structure_.products[whole].components = std::move(tops);

        for (const StepValue& solid : index_.solids)
            if (!bodies_.contains(solid.id()) && !(solid.type() == "TESSELLATED_SOLID" && solid[-1].given()))
                doubt(fmt::format("solid #{} belongs to no product, and is left out", solid.id()));
        return whole;
    }

private:
    /// What is an oddity in a sound file is, in a damaged one, likely to come of the damage.
    void doubt(std::string warning) {
        if (!index_.damage.empty())
            throw Error{index_.damage};
        structure_.warnings.push_back(std::move(warning));
    }

    /// For a product's definition, or for a representation that has no product.
    std::size_t product_of(const StepValue& entity) {
        const auto [entry, is_new] = products_.try_emplace(entity.id(), structure_.products.size());
        if (!is_new)
            return entry->second;
        reading_.top.check_limit(++reading_.depth, part_limits::nesting, "levels of assembly");
        structure_.products.emplace_back();
        const bool bare = entity.is("REPRESENTATION") || entity.type().ends_with("REPRESENTATION");
        StepProduct product{.name = bare ? "" : name_of_product(entity)};
        const std::vector<StepValue> shapes =
            with_related(bare ? std::span<const StepValue>{&entity, 1} : index_.representations[entity]);
        add_components(product, entity, shapes);
        add_bodies(product, shapes);
        if (product.components.empty() && product.bodies.empty())
            add_external(product, entity, shapes);
        structure_.products[entry->second] = std::move(product);
        --reading_.depth;
        return entry->second;
    }

    const StepRepresentation& parsed(const StepValue& representation) {
        return representations_.try_emplace(representation.id(), representation).first->second;
    }

    std::vector<StepValue> with_related(std::span<const StepValue> own) const {
        std::vector<StepValue> all{own.begin(), own.end()};
        std::set<StepId> seen;
        for (std::size_t i = 0; i < all.size(); ++i)
            for (const StepValue& other : index_.related[all[i]])
                if (index_.owners[other].empty() && seen.insert(other.id()).second)
                    all.push_back(other);
        return all;
    }

    /// A component is placed by a relationship of two representations, or by an item that maps one into the other.
    void add_components(StepProduct& product, const StepValue& definition, std::vector<StepValue> shapes) {
        std::multimap<std::size_t, StepValue> unplaced;
        for (const StepValue& occurrence : index_.occurrences[definition]) {
            const StepValue child = occurrence[4].entity();
            if (index_.placements[occurrence].empty()) {
                unplaced.emplace(product_of(child), occurrence);
                std::ranges::copy(index_.representations[occurrence], std::back_inserter(shapes));
                continue;
            }
            const StepValue& relationship = index_.placements[occurrence][0];
            StepComponent component{product_of(child), placement_by(relationship, definition, child),
                                    name_of_occurrence(occurrence), index_.colour_of(relationship)};
            for (const StepValue& context : index_.representations[occurrence])
                component.colour = component.colour ? component.colour : index_.colour_of(context);
            product.components.push_back(std::move(component));
        }
        std::set<StepId> seen;
        for (const StepValue& shape : shapes)
            for (const StepValue& item : parsed(shape).items) {
                if (kind_of(item) != StepItemKind::mapped || !seen.insert(item.id()).second)
                    continue;
                StepComponent& component = product.components.emplace_back(mapped_component(item, shape));
                if (const auto occurrence = unplaced.lower_bound(component.product);
                    occurrence != unplaced.end() && occurrence->first == component.product) {
                    component.name = name_of_occurrence(occurrence->second);
                    unplaced.erase(occurrence);
                }
            }
        for (const auto& [child, occurrence] : unplaced) {
            const StepProduct& inner = structure_.products[child];
            if (!inner.bodies.empty() || !inner.components.empty())
                doubt(cited(inner.name) + " has no placement, and stays where it was drawn");
            product.components.push_back({.product = child, .name = name_of_occurrence(occurrence)});
        }
    }

    StepComponent mapped_component(const StepValue& item, const StepValue& shape) {
        const StepValue fields = item.as("MAPPED_ITEM"), map = fields[-2].entity(), source = map[1].entity();
        const std::size_t product = product_of(index_.owners[source].empty() ? source : index_.owners[source][0]);
        mapped_.insert(product);
        return {product,
                parsed(shape).frame_of(fields[-1].entity()) * inverted(parsed(source).frame_of(map[0].entity())),
                name_in(item.as("REPRESENTATION_ITEM")[0]), index_.colour_of(item)};
    }

    AffineMap placement_by(const StepValue& relationship, const StepValue& parent, const StepValue& child) {
        constexpr std::string_view transforming = "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION";
        const StepValue pair = relationship.as("REPRESENTATION_RELATIONSHIP");
        const StepValue from = pair[2].entity(), to = pair[3].entity();
        if (!relationship.is(transforming))
            return {};
        const StepValue transformation = relationship.as(transforming)[-1].entity();
        AffineMap map;
        if (transformation.type() == "ITEM_DEFINED_TRANSFORMATION") {
            StepValue origin = transformation[2].entity(), target = transformation[3].entity();
            // Some exporters give the two frames, or the two representations, in the wrong order.
            if (!parsed(from).holds(origin) && parsed(from).holds(target) && parsed(to).holds(origin))
                std::swap(origin, target);
            map = parsed(to).frame_of(target) * inverted(parsed(from).frame_of(origin));
        } else {
            map = parsed(to).frame_of(transformation);
        }
        return contains(index_.owners[to], child) || contains(index_.owners[from], parent) ? inverted(map) : map;
    }

    void add_bodies(StepProduct& product, std::span<const StepValue> shapes) {
        using enum StepItemKind;
        std::set<StepId> seen;
        for (const StepItemKind kind : {solid, surface, loose_face, triangles, loose_triangles})
            for (const StepValue& shape : shapes) {
                product.colour = product.colour ? product.colour : index_.colour_of(shape);
                std::vector<StepValue> items = parsed(shape).items;
                std::erase_if(items, [&](const StepValue& item) {
                    return kind_of(item) != kind || !seen.insert(item.id()).second;
                });
                const std::size_t together = kind == loose_face || kind == loose_triangles ? items.size() : 1;
                for (std::size_t i = 0; i < items.size(); i += together)
                    product.bodies.push_back(
                        body_of(shape, {&items[i], together}, kind == triangles || kind == loose_triangles));
            }
    }

    std::size_t body_of(const StepValue& shape, std::span<const StepValue> items, bool tessellated) {
        const auto [entry, is_new] = bodies_.try_emplace(items[0].id(), structure_.bodies.size());
        if (!is_new)
            return entry->second;
        reading_.top.check_limit(structure_.bodies.size(), part_limits::parts, "parts");
        StepBody body{name_in(items[0].as("REPRESENTATION_ITEM")[0]), index_.colour_of(items[0])};
        if (tessellated)
            body.pieces.push_back(triangles_.read(parsed(shape), items));
        else
            body.exact = parsed(shape).excerpt(items);
        if (!body.colour && !index_.colours.empty())
            for (const StepValue& entity : closure_of({items.begin(), items.end()}))
                body.face_colour = body.face_colour ? body.face_colour : index_.colour_of(entity);
        structure_.bodies.push_back(std::move(body));
        return entry->second;
    }

    /// The geometry of a product that has none here may be in another file.
    void add_external(StepProduct& product, const StepValue& definition, std::vector<StepValue> subjects) {
        subjects.push_back(definition);
        std::vector<std::string> names;
        for (const StepValue& subject : subjects)
            for (const StepValue& document : index_.documents[subject]) {
                for (const StepValue& location : index_.locations[document])
                    names.push_back(location[0].string());
                names.push_back(document.as("DOCUMENT")[0].string());
                names.push_back(document.as("DOCUMENT")[1].string());
            }
        if (const auto name = std::ranges::find_if(names, is_step_file); name != names.end())
            product.components.push_back({read_external(resolve_path(folder_, *name))});
        else if (!names.empty())
            doubt(fmt::format("{} is left out: it refers to {}, which is no STEP file", cited(product.name),
                              cited(names[0])));
        else if (index_.components.contains(definition.id()))
            structure_.warnings.push_back(cited(product.name) + " has no solids or faces");
    }

    std::size_t read_external(const std::string& path) {
        const auto [entry, is_new] = reading_.files.try_emplace(path, structure_.products.size());
        if (!is_new)
            return entry->second;
        PartInput input{fmt::format("{}: {}", reading_.top.name, printable(path))};
        try {
            input.bytes = reading_.top.read_beside(path);
        } catch (const Error& error) {
            reading_.top.fail(fmt::format("cannot read a file that it refers to: {}", error.what()));
        }
        return StructureReader{reading_, input, parent_folder(path)}.read();
    }

    Reading& reading_;
    StepStructure& structure_;
    const std::string folder_;
    const StepFile file_;
    const StepIndex index_;
    StepTriangles triangles_;
    std::map<StepId, StepRepresentation> representations_;
    std::map<StepId, std::size_t> products_, bodies_;
    std::set<std::size_t> mapped_; ///< Products that an item places, and which are therefore not at the top.
};

} // namespace

StepStructure read_step_structure(PartInput& input) {
    Reading reading{input};
    StructureReader{reading, input, ""}.read();
    return std::move(reading.structure);
}

} // namespace carom::inline parts
