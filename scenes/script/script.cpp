#include "scenes/script/script.h"

namespace carom {

struct Script::Parts {};

Script::Script(Stage&, std::function<void(const std::string&)>) {}
Script::~Script() = default;
void Script::start(const SceneScript& script, std::uint64_t) {
    if (!script.source.empty())
        fault_ = script.origin + ": scripts are not supported";
}
bool Script::running() const {
    return false;
}
void Script::evaluate(const std::string&) {}
void Script::renew_budget() {}
void Script::call(const std::string&, double) {}
bool Script::handles(EventKind) const {
    return false;
}
void Script::handle(const std::vector<SceneEvent>&, const std::vector<Encounter>&) {}
void Script::finish_tick() {}
ScriptImage Script::save() const {
    return {};
}
void Script::restore(const ScriptImage&) {}

} // namespace carom
