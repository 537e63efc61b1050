#include "scenes/document/command.h"

#include "scenes/io/text.h"

namespace carom::inline scenes {
namespace {

std::string name_or_count(std::size_t count, const std::string& first) {
    return count == 1 ? printable(first) : counted(count, "body", "bodies");
}

template <class Item>
std::string name_or_count(const std::vector<Item>& items) {
    return name_or_count(items.size(), items.empty() ? "" : items[0].name);
}

struct Describer {
    std::string operator()(const AddBodies& command) const { return "Add " + name_or_count(command.bodies); }
    std::string operator()(const RemoveBodies& command) const {
        return "Delete " + name_or_count(command.names.size(), command.names.empty() ? "" : command.names[0]);
    }
    std::string operator()(const EditBodies& command) const { return "Edit " + name_or_count(command.edits); }
    std::string operator()(const SetStates& command) const {
        const StateChange first = command.changes.empty() ? StateChange{} : command.changes[0];
        const char* verb = first.orientation || first.rotation ? "Turn "
                           : first.position                    ? "Move "
                                                               : "Set the motion of ";
        return verb + name_or_count(command.changes);
    }
    std::string operator()(const SetWorld&) const { return "Change the world"; }
    std::string operator()(const SetPair&) const { return "Change a pair"; }
    std::string operator()(const SetJoint& command) const { return "Set " + printable(command.joint.name); }
    std::string operator()(const RemoveJoint& command) const { return "Delete " + printable(command.name); }
    std::string operator()(const SetForce& command) const { return "Set " + printable(command.force.name); }
    std::string operator()(const RemoveForce& command) const { return "Delete " + printable(command.name); }
    std::string operator()(const SetTrack& command) const { return "Set " + printable(command.track.name); }
    std::string operator()(const RemoveTrack& command) const { return "Delete " + printable(command.name); }
    std::string operator()(const SetBindings&) const { return "Change the bindings"; }
    std::string operator()(const SetWatches&) const { return "Change the risk watches"; }
    std::string operator()(const SetScript&) const { return "Change the script"; }
    std::string operator()(const SetPresentation&) const { return "Change the title or view"; }
    std::string operator()(const SetParameters&) const { return "Change the parameters"; }
    std::string operator()(const SetFormula& command) const { return "Set " + printable(command.key); }
    std::string operator()(const SetMeasures&) const { return "Change the measures"; }
    std::string operator()(const Evaluate&) const { return "Run console code"; }
    std::string operator()(const auto&) const { return "Act on the scene"; }
};

} // namespace

BodyState changed(BodyState state, const StateChange& change) {
    const auto set = [&](Vec3& value, const std::optional<Vec3>& wanted) {
        for (int k = 0; wanted && k < 3; ++k)
            if (change.axes[k])
                value[k] = (*wanted)[k];
    };
    set(state.position, change.position);
    set(state.velocity, change.velocity);
    set(state.spin, change.spin);
    state.orientation = change.orientation.value_or(state.orientation);
    if (change.rotation) {
        Vec3 degrees = tidied(to_degrees(state.orientation));
        set(degrees, change.rotation);
        state.orientation = from_degrees(degrees);
    }
    return state;
}

bool is_edit(const Command& command) {
    return command.index() < Command{ApplyImpulse{}}.index();
}

bool restarts(const Command& command) {
    return std::holds_alternative<SetScript>(command) || std::holds_alternative<SetParameters>(command) ||
           std::holds_alternative<SetFormula>(command);
}

std::string describe(const Command& command) {
    return std::visit(Describer{}, command);
}

} // namespace carom::inline scenes
