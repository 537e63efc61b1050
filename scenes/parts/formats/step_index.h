#pragma once

#include "scenes/parts/formats/step_file.h"

#include <carom/math.h>

#include <map>
#include <optional>
#include <set>
#include <span>

namespace carom::inline parts {

/// Lists of entities, by the entity that they concern.
class StepLinks {
public:
    void add(const StepValue& key, const StepValue& entity) { lists_[key.id()].push_back(entity); }
    std::span<const StepValue> operator[](const StepValue& key) const;

private:
    std::map<StepId, std::vector<StepValue>> lists_;
};

/// STEP's references run from a detail to what it describes. This turns round those that a walk from the top needs.
struct StepIndex {
    /// Throws Error for damage to the assembly's structure.
    explicit StepIndex(const StepFile& file);

    std::optional<Vec3> colour_of(const StepValue& entity) const;

    std::vector<StepValue> products; ///< Their definitions.
    std::vector<StepValue> solids;
    std::vector<StepValue> all_representations;
    StepLinks representations;      ///< Of a product or an occurrence.
    StepLinks owners;               ///< The products of a representation.
    StepLinks related;              ///< Representations that are in the same frame as another.
    StepLinks occurrences;          ///< Of the components of a product.
    StepLinks placements;           ///< The relationship that places an occurrence.
    StepLinks documents;            ///< That may hold the geometry of a product or representation.
    StepLinks locations;            ///< Of a document.
    std::set<StepId> components;    ///< Products that occur within another.
    std::map<StepId, Vec3> colours; ///< sRGB
    /// The first damage that was passed over since it may concern only an annotation; empty if there is none.
    std::string damage;

private:
    void add(const StepValue& entity);
    void add_shape(const StepValue& property, const StepValue& representation);
    void add_style(const StepValue& styled);
};

} // namespace carom::inline parts
