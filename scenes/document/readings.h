#pragma once

// Formulas that read a running scene: those of forces, measures and plots.

#include "collision/formula/expression.h"
#include "scenes/document/quantities.h"
#include "scenes/document/references.h"

namespace carom::inline scenes {

/// One name of such a formula. `ball.position.y` has the subject "ball", the quantity "position" and the axis 1.
struct ReadName {
    std::string subject;
    std::string quantity;    ///< Empty for the time, a parameter or a measure.
    std::optional<int> axis; ///< Without it, a vector gives its length.

    explicit ReadName(const DottedName& name);
    bool operator==(const ReadName&) const = default;

    /// Null if the quantity is not among these.
    template <class Read>
    const Quantity<Read>* among(std::span<const Quantity<Read>> quantities) const {
        const Quantity<Read>* found = find_named(quantities, quantity);
        return found && (found->is_vector || !axis) ? found : nullptr;
    }
    template <class Read>
    double read(const Quantity<Read>& which, const auto&... from) const {
        const Vec3 value = which.read(from...);
        return axis ? value[*axis] : which.is_vector ? length(value) : value.x;
    }
};

struct ReadingFormula {
    Expression expression;
    std::vector<ReadName> names; ///< Of its variables.
};

/// Any name passes. Those of `fixed` become their values. Throws Error.
ReadingFormula compile_reading(std::string_view text, std::span<const SceneParameter> fixed = {});

/// What a formula can name.
struct ReadingScope {
    const SceneSetup& setup;
    NameTest is_body;
    std::size_t measures = setup.measures.size(); ///< So many of the first.
    bool inside_step = false;                     ///< There are only bodies' own states.
};

// These throw BadValue for a mistake, or for a name that the scope lacks.
void check_reading(std::string_view key, std::string_view text, const ReadingScope& scope);
/// All but its name and its body.
void check(const SceneForce& force, ReadingScope scope);
void check(const SceneMeasure& measure, const ReadingScope& scope);
void check(const ScenePlot& plot, const ReadingScope& scope);

/// Removes the forces, measures and curves whose formulas name what is no more.
void drop_broken_formulas(SceneSetup& setup, const NameTest& is_body);

/// The unit of a formula that is a single name, if that is known.
std::string unit_of(std::string_view text, const ReadingScope& scope);

} // namespace carom::inline scenes
