#pragma once

// Lets the number fields of a panel take formulas of a scene's parameters.

#include "scenes/document/experiment.h"

#include <glm/ext/vector_bool3.hpp>

#include <functional>
#include <span>

namespace carom::ui {

/// While it lives, the fields that are drawn understand the parameters, and those with a key can stay tied to them.
class FormulaLink {
public:
    FormulaLink();
    FormulaLink(const FormulaLink&) = delete;
    FormulaLink& operator=(const FormulaLink&) = delete;
    ~FormulaLink();

    std::span<const SceneParameter> parameters;
    /// The formula behind the value that a field shows, or empty.
    std::function<std::string(const std::string& key, std::optional<int> axis, double shown)> written;
    /// The user has typed a formula of the parameters, or a number in place of one.
    std::function<void(const std::string& key, std::optional<int> axis, const std::string& text)> set;

private:
    const FormulaLink* outer_;
};

/// More about the next number, slider or vector field.
struct FieldDetails {
    std::string key;         ///< For the FormulaLink.
    glm::bvec3 mixed{false}; ///< The selected things differ in this number, or in these of a vector.
    double step = 0;         ///< Of a slider.
};
void describe_next(FieldDetails details);

/// Which of its numbers the last vector field that returned true was given.
glm::bvec3 edited_axes();

} // namespace carom::ui
