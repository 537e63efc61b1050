#include "scenes/parts/formats/step_index.h"

#include "scenes/io/text.h"
#include "scenes/parts/formats/step_geometry.h"

#include <carom/error.h>

#include <algorithm>

namespace carom::inline parts {
namespace {

/// From an assignment of styles to the colour of a surface's fill.
constexpr int style_levels = 7;

constexpr std::pair<std::string_view, Vec3> named_colours[] = {
    {"red", {1, 0, 0}},     {"green", {0, 1, 0}}, {"blue", {0, 0, 1}},  {"yellow", {1, 1, 0}},
    {"magenta", {1, 0, 1}}, {"cyan", {0, 1, 1}},  {"black", {0, 0, 0}}, {"white", {1, 1, 1}}};

bool is_product(const StepValue& entity) {
    return entity.is("PRODUCT_DEFINITION") || entity.type() == "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS";
}

bool is_solid(const StepValue& entity) {
    return is_exact_solid(entity) || entity.is("TESSELLATED_SOLID");
}

std::optional<Vec3> surface_colour(const StepValue& styles) {
    std::vector<StepValue> level = styles.references();
    for (int depth = 0; depth < style_levels; ++depth) {
        std::vector<StepValue> next;
        std::set<StepId> seen;
        for (const StepValue& style : level) {
            const std::string_view type = style.type();
            if (type == "COLOUR_RGB")
                return clamp(Vec3{style[1].number(), style[2].number(), style[3].number()}, 0.0, 1.0);
            for (const auto& [name, colour] : named_colours)
                if (type == "DRAUGHTING_PRE_DEFINED_COLOUR" && equal_ignoring_case(style[0].string(), name))
                    return colour;
            if ((type.starts_with("PRESENTATION_STYLE") || type.starts_with("SURFACE_S") ||
                 type.starts_with("FILL_AREA_STYLE")) &&
                seen.insert(style.id()).second)
                std::ranges::copy(style.references(), std::back_inserter(next));
        }
        level = std::move(next);
    }
    return std::nullopt;
}

} // namespace

std::span<const StepValue> StepLinks::operator[](const StepValue& key) const {
    const auto found = lists_.find(key.id());
    return found == lists_.end() ? std::span<const StepValue>{} : found->second;
}

StepIndex::StepIndex(const StepFile& file) {
    for (std::size_t i = 0; i < file.size(); ++i) {
        const StepValue entity = file[i];
        if (entity.is("NEXT_ASSEMBLY_USAGE_OCCURRENCE")) {
            const StepValue usage = entity.as("PRODUCT_DEFINITION_RELATIONSHIP");
            occurrences.add(usage[3].entity(), usage);
            components.insert(usage[4].entity().id());
        } else if (entity.type() == "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION") {
            const StepValue occurrence = entity[1].entity()[2].entity();
            if (!occurrence.is("NEXT_ASSEMBLY_USAGE_OCCURRENCE") && !occurrence.is("SPECIFIED_HIGHER_USAGE_OCCURRENCE"))
                occurrence.fail("it has a placement, but is no component of an assembly");
            placements.add(occurrence, entity[0].entity());
        } else {
            try {
                add(entity);
            } catch (const Error& error) {
                damage = damage.empty() ? error.what() : damage;
            }
        }
    }
}

std::optional<Vec3> StepIndex::colour_of(const StepValue& entity) const {
    const auto found = colours.find(entity.id());
    return found == colours.end() ? std::nullopt : std::optional{found->second};
}

void StepIndex::add(const StepValue& entity) {
    const std::string_view type = entity.type();
    if (is_solid(entity))
        solids.push_back(entity);
    entity.check_sound();
    if (is_product(entity)) {
        products.push_back(entity);
        if (type.ends_with("DOCUMENTS"))
            for (const StepValue& document : entity[4].references())
                documents.add(entity, document);
    } else if (type.ends_with("SHAPE_REPRESENTATION")) {
        all_representations.push_back(entity);
    } else if (type == "SHAPE_DEFINITION_REPRESENTATION") {
        add_shape(entity[0].entity(), entity[1].entity());
    } else if (type == "PROPERTY_DEFINITION_REPRESENTATION") {
        if (const StepValue subject = entity[0].entity()[2].entity(); subject.is("DOCUMENT_FILE"))
            documents.add(entity[1].entity(), subject);
    } else if (entity.is("SHAPE_REPRESENTATION_RELATIONSHIP") &&
               !entity.is("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION")) {
        const StepValue pair = entity.as("REPRESENTATION_RELATIONSHIP");
        related.add(pair[2].entity(), pair[3].entity());
        related.add(pair[3].entity(), pair[2].entity());
    } else if (type == "APPLIED_DOCUMENT_REFERENCE") {
        for (const StepValue& product : entity[2].references())
            documents.add(product, entity[0].entity());
    } else if (type == "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT") {
        for (const StepValue& document : entity[3].references())
            locations.add(document, entity);
    } else if (type.ends_with("STYLED_ITEM")) {
        add_style(entity);
    }
}

void StepIndex::add_shape(const StepValue& property, const StepValue& representation) {
    StepValue subject = property[2].entity();
    // Early AP203 files give the bodies of a product as aspects of its shape. Other aspects are annotations.
    if (subject.type() == "SHAPE_ASPECT" &&
        std::ranges::any_of(representation.as("REPRESENTATION")[1].references(), is_solid))
        subject = subject[2].entity()[2].entity();
    else if (property.type() != "PRODUCT_DEFINITION_SHAPE")
        return;
    representations.add(subject, representation);
    if (is_product(subject))
        owners.add(representation, subject);
}

void StepIndex::add_style(const StepValue& styled) {
    const std::optional<Vec3> colour = surface_colour(styled[1]);
    if (!colour)
        return;
    // A colour that holds in one context only is that of an instance.
    std::vector<StepValue> subjects{styled[2].entity()};
    if (const StepValue first = styled[1][0].entity(); first.type() == "PRESENTATION_STYLE_BY_CONTEXT")
        subjects = first[1].references();
    if (styled.type().starts_with("CONTEXT_DEPENDENT"))
        subjects = styled[-1].references();
    if (subjects.size() == 1 && (styled.type() != "STYLED_ITEM" || !colours.contains(subjects[0].id())))
        colours[subjects[0].id()] = *colour;
}

} // namespace carom::inline parts
