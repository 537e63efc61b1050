#include "app/sandbox/control/devices/claims.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline sandbox {

std::string for_any_device(std::string_view control) {
    const std::size_t dot = std::min(control.find('.'), control.size());
    const std::string_view device = control.substr(0, std::min(dot, control.find_first_of("0123456789")));
    return fmt::format("{}{}", device, control.substr(dot));
}

bool is_claimed(const SceneSetup& setup, std::string_view control) {
    const auto is_used = [&](std::string_view name) {
        const auto is_quoted = [&](char quote) {
            return setup.script.source.find(fmt::format("{0}{1}{0}", quote, name)) != std::string::npos;
        };
        const auto binds = [&](const Binding& binding) { return binding.control == name || binding.opposite == name; };
        return std::any_of(setup.bindings.begin(), setup.bindings.end(), binds) || is_quoted('"') || is_quoted('\'');
    };
    return is_used(control) || is_used(for_any_device(control));
}

} // namespace carom::inline sandbox
