#include "collision/interference/options.h"

#include <array>

namespace carom::inline interference {
namespace {

constexpr std::array method_names{"refined", "paper", "geometric"};
constexpr std::array fastening_names{"thread", "press"};

template <class Enum, class Names>
std::optional<Enum> named(const Names& names, std::string_view name) {
    for (std::size_t index = 0; index < names.size(); ++index)
        if (name == names[index])
            return static_cast<Enum>(index);
    return std::nullopt;
}

} // namespace

const char* name_of(InterferenceMethod method) {
    return method_names.at(static_cast<std::size_t>(method));
}

const char* name_of(FasteningKind kind) {
    return fastening_names.at(static_cast<std::size_t>(kind));
}

std::optional<InterferenceMethod> interference_method_named(std::string_view name) {
    return named<InterferenceMethod>(method_names, name);
}

std::optional<FasteningKind> fastening_kind_named(std::string_view name) {
    return named<FasteningKind>(fastening_names, name);
}

} // namespace carom::inline interference
