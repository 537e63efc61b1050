#include "scenes/document/readings.h"

#include "scenes/document/checks.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline scenes {
namespace {

/// The unit of the name's quantity. Throws Error if it is in none of the lists.
template <class... Lists>
std::string_view unit_among(const ReadName& name, std::string_view noun, Lists... lists) {
    std::optional<std::string_view> unit;
    std::vector<std::string_view> known;
    const auto search = [&](auto quantities) {
        if (const auto* found = name.among(quantities))
            unit = found->unit;
        for (const auto& quantity : quantities)
            known.push_back(quantity.name);
    };
    (search(lists), ...);
    if (unit)
        return *unit;
    const std::string_view nearest = nearest_word(name.quantity, known);
    throw Error{nearest == name.quantity
                    ? fmt::format("'{}' is a number, and has no x, y or z", nearest)
                    : fmt::format("{} has no {}; did you mean '{}'?", noun, cited(name.quantity), nearest)};
}

std::string plain_name_unit(const std::string& name, const ReadingScope& scope) {
    const auto measures = std::span{scope.setup.measures}.first(scope.inside_step ? 0 : scope.measures);
    if (name == "t")
        return "s";
    if (const SceneParameter* parameter = find_named(scope.setup.parameters, name))
        return parameter->unit;
    if (const SceneMeasure* measure = find_named(measures, name))
        return measure->unit;
    if (scope.is_body(name))
        throw Error{fmt::format("{} is a body: say what to read of it, as in {}.speed", cited(name), name)};
    std::vector<std::string_view> known{"t"};
    for (const SceneParameter& parameter : scope.setup.parameters)
        known.push_back(parameter.name);
    for (const SceneMeasure& measure : measures)
        known.push_back(measure.name);
    throw Error{fmt::format("{} is no parameter{}; did you mean {}?", cited(name),
                            scope.inside_step ? "" : " or earlier measure", cited(nearest_word(name, known)))};
}

/// Throws Error if the scope lacks it.
std::string unit_in_scope(const ReadName& name, const ReadingScope& scope) {
    if (name.quantity.empty())
        return plain_name_unit(name.subject, scope);
    const bool of_body = scope.is_body(name.subject);
    const SceneJoint* joint = of_body ? nullptr : find_named(scope.setup.joints, name.subject);
    if (!of_body && !joint && name.subject != "world")
        throw Error{
            fmt::format("there is no body{} named {}", scope.inside_step ? "" : " or joint", cited(name.subject))};
    if (scope.inside_step && (!of_body || name.among(body_quantities())))
        throw Error{"a force can depend only on the time, the parameters and bodies' own states"};
    if (of_body)
        return std::string{unit_among(name, "a body", state_quantities(), body_quantities())};
    if (!joint)
        return std::string{unit_among(name, "the world", world_quantities())};
    const std::string_view unit = unit_among(name, "a joint", joint_quantities());
    return std::string{name.quantity != "position" ? unit : joint->kind == JointKind::hinge ? "°" : "m"};
}

template <class Work>
bool is_refused(Work work) {
    try {
        work();
        return false;
    } catch (const Error&) {
        return true;
    }
}

} // namespace

ReadName::ReadName(const DottedName& name) : subject{name.head}, quantity{name.rest} {
    if (quantity.ends_with(".x") || quantity.ends_with(".y") || quantity.ends_with(".z")) {
        axis = quantity.back() - 'x';
        quantity.resize(quantity.size() - 2);
    }
}

ReadingFormula compile_reading(std::string_view text, std::span<const SceneParameter> fixed) {
    ReadingFormula formula;
    formula.expression = compile_expression(text, [&](const DottedName& dotted) -> NameMeaning {
        if (const SceneParameter* parameter = dotted.rest.empty() ? find_named(fixed, dotted.head) : nullptr)
            return {parameter->value};
        const ReadName name{dotted};
        const auto index = static_cast<std::size_t>(std::ranges::find(formula.names, name) - formula.names.begin());
        if (index == formula.names.size())
            formula.names.push_back(name);
        return {.variable = index};
    });
    return formula;
}

void check_reading(std::string_view key, std::string_view text, const ReadingScope& scope) {
    try {
        compile_expression(text, [&](const DottedName& name) {
            unit_in_scope(ReadName{name}, scope);
            return NameMeaning{};
        });
        if (scope.inside_step)
            check_range("its value", compile_reading(text, scope.setup.parameters).expression.constant().value_or(0),
                        -1e30, 1e30);
    } catch (const Error& error) {
        throw BadValue{key, fmt::format("in the formula {}, {}", cited(text), error.what())};
    }
}

void check(const SceneForce& force, ReadingScope scope) {
    scope.inside_step = true;
    for (std::size_t k = 0; k < 3; ++k) {
        check_reading("force", force.force[k], scope);
        check_reading("torque", force.torque[k], scope);
    }
    check_vector("point", force.point.value_or(Vec3{0}));
}

void check(const SceneMeasure& measure, const ReadingScope& scope) {
    check_name(measure.name);
    const auto earlier = std::span{scope.setup.measures}.first(scope.measures);
    if (find_named(earlier, measure.name))
        throw BadValue{"name", "an earlier measure is also named " + cited(measure.name)};
    if (scope.measures >= max_measures)
        throw BadValue{"name", "a scene holds at most " + counted(max_measures, "measure")};
    check_reading("value", measure.value, scope);
    if (!measure.theory.empty())
        check_reading("theory", measure.theory, scope);
    if (!measure.when.empty())
        check_reading("when", measure.when, scope);
    else if (measure.keep == Keep::change)
        throw BadValue{"keep", "a change is from one instant to the next, so it needs `when`"};
}

void check(const ScenePlot& plot, const ReadingScope& scope) {
    check_reading("x", plot.x, scope);
    for (const std::string& curve : plot.y)
        check_reading("y", curve, scope);
}

void drop_broken_formulas(SceneSetup& setup, const NameTest& is_body) {
    std::erase_if(setup.forces, [&](const SceneForce& force) {
        return is_refused([&] { check(force, {setup, is_body}); });
    });
    for (std::size_t index = 0; index < setup.measures.size();) {
        if (is_refused([&] { check(setup.measures[index], {setup, is_body, index}); }))
            setup.measures.erase(setup.measures.begin() + static_cast<std::ptrdiff_t>(index));
        else
            ++index;
    }
    const auto is_broken = [&](const std::string& text) {
        return is_refused([&] { check_reading({}, text, {setup, is_body}); });
    };
    for (ScenePlot& plot : setup.presentation.plots)
        std::erase_if(plot.y, is_broken);
    std::erase_if(setup.presentation.plots, [&](const ScenePlot& plot) { return is_broken(plot.x); });
}

std::string unit_of(std::string_view text, const ReadingScope& scope) {
    std::string unit;
    is_refused([&] {
        if (const ReadingFormula formula = compile_reading(text);
            formula.names.size() == 1 && formula.expression.tape.code.size() == 1)
            unit = unit_in_scope(formula.names[0], scope);
    });
    return unit;
}

} // namespace carom::inline scenes
