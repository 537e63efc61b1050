#include "scenes/document/references.h"

#include "collision/formula/expression.h"
#include "scenes/document/checks.h"

namespace carom::inline scenes {
namespace {

bool lacks_subject(const SceneSetup& setup, const Binding& binding, const NameTest& gone) {
    if (binding.target == BindingTarget::motor)
        return !find_named(setup.joints, binding.subject);
    if (binding.target == BindingTarget::track) {
        const Track* track = find_named(setup.tracks, binding.subject);
        return !track || (!binding.range.empty() && !find_named(track->ranges, binding.range));
    }
    return drives_body(binding.target) && gone(binding.subject);
}

bool involves(const SceneJoint& joint, const NameTest& test) {
    return (!joint.a.empty() && test(joint.a)) || (!joint.b.empty() && test(joint.b));
}

auto find_pair(auto& pairs, const ScenePair& pair) {
    return std::find_if(pairs.begin(), pairs.end(), [&](const ScenePair& other) {
        return std::minmax(other.a, other.b) == std::minmax(pair.a, pair.b);
    });
}

} // namespace

ScenePair pair_like(const std::vector<ScenePair>& pairs, const ScenePair& pair) {
    const auto found = find_pair(pairs, pair);
    return found == pairs.end() ? ScenePair{pair.a, pair.b} : *found;
}

std::string pair_name(const ScenePair& pair) {
    return std::min(pair.a, pair.b) + '\n' + std::max(pair.a, pair.b);
}

void put_pair(std::vector<ScenePair>& pairs, const ScenePair& pair) {
    const auto old = find_pair(pairs, pair);
    const bool wanted = pair.material != MaterialOverride{};
    if (old != pairs.end() && wanted)
        *old = pair;
    else if (old != pairs.end())
        pairs.erase(old);
    else if (wanted)
        pairs.push_back(pair);
}

bool drives_body(BindingTarget target) {
    return target <= BindingTarget::tilt;
}

std::unordered_set<std::string_view> driven_bodies(const SceneSetup& setup) {
    std::unordered_set<std::string_view> driven;
    for (const Track& track : setup.tracks)
        driven.insert(track.body);
    for (const Binding& binding : setup.bindings)
        if (binding.target == BindingTarget::position || binding.target == BindingTarget::tilt)
            driven.insert(binding.subject);
    return driven;
}

Motion usual_motion(const SceneBody& body, bool driven) {
    return driven                                               ? Motion::kinematic
           : body.shape.form == ShapeForm::plane || body.sensor ? Motion::fixed
                                                                : Motion::dynamic;
}

std::vector<SolidSourcePtr> solids_of(const Scene& scene) {
    std::unordered_set<const SolidSource*> seen;
    std::vector<SolidSourcePtr> solids;
    for (const SceneBody& body : scene.bodies)
        for (const SolidSourcePtr& solid : solids_in(body.shape))
            if (seen.insert(solid.get()).second)
                solids.push_back(solid);
    return solids;
}

bool is_attached(const SceneSetup& setup, const NameTest& test) {
    const auto any = [](const auto& items, const auto& holds) {
        return std::any_of(items.begin(), items.end(), holds);
    };
    return any(setup.pairs, [&](const ScenePair& pair) { return test(pair.a) || test(pair.b); }) ||
           any(setup.joints, [&](const SceneJoint& joint) { return involves(joint, test); }) ||
           any(setup.forces, [&](const SceneForce& force) { return test(force.body); }) ||
           any(setup.tracks, [&](const Track& track) { return test(track.body); });
}

void detach_bodies(SceneSetup& setup, const NameTest& gone) {
    std::erase_if(setup.pairs, [&](const ScenePair& pair) { return gone(pair.a) || gone(pair.b); });
    std::erase_if(setup.joints, [&](const SceneJoint& joint) { return involves(joint, gone); });
    drop_loose_gears(setup.joints);
    std::erase_if(setup.forces, [&](const SceneForce& force) { return gone(force.body); });
    std::erase_if(setup.tracks, [&](const Track& track) { return gone(track.body); });
}

void drop_loose_gears(std::vector<SceneJoint>& joints) {
    if (std::ranges::count(joints, JointKind::gear, &SceneJoint::kind) == 0)
        return;
    std::unordered_set<std::string> axles;
    for (const SceneJoint& joint : joints)
        if (has_axis(joint.kind))
            axles.insert(joint.name);
    std::erase_if(joints, [&](const SceneJoint& joint) {
        return joint.kind == JointKind::gear && !(axles.contains(joint.joints[0]) && axles.contains(joint.joints[1]));
    });
}

void rename_bodies(SceneForce& force, const std::function<std::string(const std::string&)>& new_name) {
    force.body = new_name(force.body);
    for (VectorFormula* vector : {&force.force, &force.torque})
        for (std::string& text : *vector)
            text = with_heads_renamed(text, new_name);
}

void forget_bodies(SceneSetup& setup, const NameTest& gone) {
    std::erase_if(setup.bindings, [&](const Binding& binding) { return lacks_subject(setup, binding, gone); });
    // A watch that loses all its others must go too, or it would come to mean every body.
    for (RiskWatch& watch : setup.watches)
        if (std::erase_if(watch.others, gone) > 0 && watch.others.empty())
            watch.body.clear();
    std::erase_if(setup.watches, [&](const RiskWatch& watch) { return watch.body.empty() || gone(watch.body); });
    if (auto& camera = setup.presentation.camera; camera && gone(camera->follow))
        camera->follow.clear();
    std::erase_if(setup.presentation.handout.diagrams, gone);
    std::erase_if(setup.presentation.meters, [&](const Meter& meter) {
        return std::ranges::any_of(meter.pins,
                                   [&](const MeterPin& pin) { return !pin.body.empty() && gone(pin.body); });
    });
}

void rename_body(SceneSetup& setup, const std::string& from, const std::string& to) {
    const auto rename = [&](auto&... names) { ((names == from ? void(names = to) : void()), ...); };
    for (ScenePair& pair : setup.pairs)
        rename(pair.a, pair.b);
    for (SceneJoint& joint : setup.joints)
        rename(joint.a, joint.b);
    const auto new_name = [&](const std::string& name) { return name == from ? to : name; };
    for (SceneForce& force : setup.forces)
        rename_bodies(force, new_name);
    for (Track& track : setup.tracks)
        rename(track.body);
    for (Binding& binding : setup.bindings)
        if (drives_body(binding.target))
            rename(binding.subject);
    for (RiskWatch& watch : setup.watches) {
        rename(watch.body);
        std::replace(watch.others.begin(), watch.others.end(), from, to);
    }
    if (setup.presentation.camera)
        rename(setup.presentation.camera->follow);
    for (std::string& name : setup.presentation.handout.diagrams)
        rename(name);
    for (Meter& meter : setup.presentation.meters)
        for (MeterPin& pin : meter.pins)
            rename(pin.body);
    const auto reword = [&](auto&... texts) { ((texts = with_heads_renamed(texts, new_name)), ...); };
    for (SceneMeasure& measure : setup.measures)
        reword(measure.value, measure.theory, measure.when);
    for (ScenePlot& plot : setup.presentation.plots) {
        reword(plot.x);
        std::ranges::for_each(plot.y, reword);
    }
}

std::string name_stem(std::string_view name) {
    constexpr std::size_t room_for_digits = 20;
    std::size_t size = std::min(name.find_last_not_of("0123456789") + 1, max_name_bytes - room_for_digits);
    // Never cut inside a UTF-8 character.
    while (size > 0 && size < name.size() && (static_cast<unsigned char>(name[size]) & 0xc0U) == 0x80U)
        --size;
    return std::string{name.substr(0, size)};
}

std::string numbered_name(const std::string& stem, std::uint64_t& number, const NameTest& taken) {
    std::string name;
    do
        name = stem + std::to_string(++number);
    while (taken(name));
    return name;
}

} // namespace carom::inline scenes
