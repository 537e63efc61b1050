#include "scenes/document/words.h"

#include "scenes/io/text.h"

#include <carom/error.h>

namespace carom::inline scenes {

Words words_for(ShapeForm) {
    static constexpr std::string_view words[]{"sphere",   "box",  "plane",   "function", "mesh",
                                              "cylinder", "cone", "capsule", "hull",     "compound"};
    return words;
}

Words words_for(Motion) {
    static constexpr std::string_view words[]{"dynamic", "static", "kinematic"};
    return words;
}

Words words_for(Face) {
    static constexpr std::string_view words[]{"+x", "-x", "+y", "-y", "+z", "-z"};
    return words;
}

Words words_for(JointKind) {
    static constexpr std::string_view words[]{"rod",    "rope", "spring", "ball",   "hinge",
                                              "slider", "weld", "grab",   "pulley", "gear"};
    return words;
}

Words words_for(ExitRule) {
    static constexpr std::string_view words[]{"remove", "respawn", "bounce"};
    return words;
}

Words words_for(Interpolation) {
    static constexpr std::string_view words[]{"linear", "smooth", "stepped"};
    return words;
}

Words words_for(Loop) {
    static constexpr std::string_view words[]{"none", "repeat", "bounce"};
    return words;
}

Words words_for(BindingTarget) {
    static constexpr std::string_view words[]{"force", "torque",  "velocity", "spin",  "position",
                                              "tilt",  "gravity", "motor",    "track", "script"};
    return words;
}

Words words_for(TrackAction) {
    static constexpr std::string_view words[]{"play", "backward", "pause", "toggle", "restart", "speed", "time"};
    return words;
}

Words words_for(Pattern) {
    static constexpr std::string_view words[]{"grid", "stack", "burst"};
    return words;
}

Words words_for(Flat) {
    static constexpr std::string_view words[]{"none", "yz", "xz", "xy"};
    return words;
}

Words words_for(ForceKind) {
    static constexpr std::string_view words[]{"weight",   "normal",      "friction", "joint",    "drag",
                                              "buoyancy", "gravitation", "electric", "magnetic", "applied"};
    return words;
}

Words words_for(MeterKind) {
    static constexpr std::string_view words[]{"ruler", "protractor", "gate", "stopwatch", "balance"};
    return words;
}

Words words_for(Keep) {
    static constexpr std::string_view words[]{"last", "first", "change", "max", "min"};
    return words;
}

Words scene_joint_words() {
    static constexpr std::string_view words[]{"rod",    "rope", "spring", "ball", "hinge",
                                              "slider", "weld", "pulley", "gear"};
    return words;
}

std::optional<std::size_t> find_word(Words words, std::string_view word) {
    for (std::size_t index = 0; index < words.size(); ++index)
        if (equal_ignoring_case(words[index], trim(word)))
            return index;
    return std::nullopt;
}

std::size_t choose_word(Words words, std::string_view word) {
    if (const auto index = find_word(words, word))
        return *index;
    std::string message = cited(word) + " is not one of ";
    for (const std::string_view known : words)
        message.append(known).append(known == words.back() ? "" : ", ");
    throw Error{message};
}

} // namespace carom::inline scenes
