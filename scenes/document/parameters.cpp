#include "scenes/document/parameters.h"

#include "collision/formula/expression.h"
#include "scenes/document/checks.h"
#include "scenes/document/references.h"
#include "scenes/io/text.h"

namespace carom::inline scenes {

double value_of(std::string_view formula, std::span<const SceneParameter> parameters) {
    const auto resolve = [&](const DottedName& name) -> NameMeaning {
        if (!name.rest.empty() || name.head == "t")
            throw Error{"only a force or a measure can depend on the time or on a body"};
        if (const SceneParameter* parameter = find_named(parameters, name.head))
            return {parameter->value};
        std::vector<std::string_view> names;
        for (const SceneParameter& parameter : parameters)
            names.push_back(parameter.name);
        throw Error{"there is no parameter named " + cited(name.head) +
                    (names.empty() ? "" : "; did you mean " + cited(nearest_word(name.head, names)) + "?")};
    };
    return *compile_expression(formula, resolve).constant();
}

void settle_parameters(std::vector<SceneParameter>& parameters) {
    if (parameters.size() > max_parameters)
        throw Error{"a scene holds at most " + counted(max_parameters, "parameter")};
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        SceneParameter& parameter = parameters[index];
        const auto earlier = std::span{parameters}.first(index);
        if (find_named(earlier, parameter.name))
            throw Error{"two parameters are named " + cited(parameter.name)};
        if (!parameter.formula.empty())
            parameter.value = blaming_key(parameter.name, [&] { return value_of(parameter.formula, earlier); });
        check(parameter);
    }
}

} // namespace carom::inline scenes
