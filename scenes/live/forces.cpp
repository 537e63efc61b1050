#include "scenes/io/text.h"
#include "scenes/live/live_scene.h"

#include <fmt/core.h>

namespace carom::inline scenes {
namespace {

/// The formulas of one force, with their names looked up once and for all.
class LoadFormulas {
public:
    /// Puts the parts that are constant into the definition, and notes there which bodies the others read.
    /// False if one of those is missing.
    bool compile(const SceneForce& force, const LiveScene& live, ForceDef& definition) {
        for (int k = 0; k < 6; ++k) {
            const std::string& text = (k < 3 ? force.force : force.torque)[static_cast<std::size_t>(k % 3)];
            ReadingFormula formula = compile_reading(text, live.setup().parameters);
            if (const auto constant = formula.expression.constant()) {
                component(definition.load, k) = *constant;
                continue;
            }
            Term& term = terms_.emplace_back(Term{k, std::move(formula.expression)});
            for (const ReadName& name : formula.names) {
                const LiveBody* body = name.quantity.empty() ? nullptr : live.state.bodies.find(name.subject);
                if (!body && !name.quantity.empty())
                    return false;
                term.variables.push_back(body ? Variable{name, name.among(state_quantities()),
                                                         place_among_states(body->id, definition), body->mass}
                                              : Variable{name});
            }
            definition.name += fmt::format("{} {}.{} = {}", terms_.size() == 1 ? ", with" : " and",
                                           k < 3 ? "force" : "torque", "xyz"[k % 3], cited(text));
        }
        return true;
    }

    bool empty() const { return terms_.empty(); }

    Load operator()(double time, std::span<const BodyState> states) const {
        Load load;
        std::array<double, 32> few;
        std::vector<double> many;
        for (const Term& term : terms_) {
            const std::size_t count = term.variables.size();
            many.resize(count > few.size() ? count : 0);
            const std::span values{many.empty() ? few.data() : many.data(), count};
            std::ranges::transform(term.variables, values.begin(), [&](const Variable& variable) {
                return variable.quantity ? variable.name.read(*variable.quantity, states[variable.state], variable.mass)
                                         : time;
            });
            component(load, term.component) = term.expression(values);
        }
        return load;
    }

private:
    struct Variable {
        ReadName name;
        const StateQuantity* quantity = nullptr; ///< Null for the time.
        std::size_t state = 0;
        MassProperties mass;
    };
    struct Term {
        int component = 0;
        Expression expression;
        std::vector<Variable> variables;
    };

    static double& component(Load& load, int k) { return (k < 3 ? load.force : load.torque)[k % 3]; }

    static std::size_t place_among_states(BodyId id, ForceDef& definition) {
        if (id == definition.body)
            return 0;
        const auto place = static_cast<std::size_t>(std::ranges::find(definition.reads, id) - definition.reads.begin());
        if (place == definition.reads.size())
            definition.reads.push_back(id);
        return place + 1;
    }

    std::vector<Term> terms_;
};

} // namespace

void LiveScene::put_force(const SceneForce& force) {
    ForceDef definition{.body = state.bodies.at(force.body).id,
                        .local = force.local,
                        .point = force.point,
                        .name = fmt::format("{} on {}", cited(force.name), cited(force.body))};
    const auto formulas = std::make_shared<LoadFormulas>();
    const bool complete = formulas->compile(force, *this, definition);
    if (!formulas->empty())
        definition.function = [formulas](double time, std::span<const BodyState> states) {
            return (*formulas)(time, states);
        };
    ForceId& id = state.forces.change()[force.name];
    if (world.contains(id) && complete)
        world.set_force(id, definition);
    else if (world.contains(id))
        world.remove_force(id);
    else if (complete)
        id = world.add_force(definition);
}

void LiveScene::renew_forces(const NameTest& changed) {
    const auto reads_one = [&](const std::string& text) { return mentions(text, changed); };
    for (const SceneForce& force : setup().forces)
        if (std::ranges::any_of(force.force, reads_one) || std::ranges::any_of(force.torque, reads_one))
            put_force(force);
}

const SceneForce* LiveScene::force(const std::string& name) const {
    return state.forces->contains(name) ? &setup().forces[force_lookup_.at(setup().forces, name)] : nullptr;
}

} // namespace carom::inline scenes
