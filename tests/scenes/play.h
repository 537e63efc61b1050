#pragma once

#include "scenes/format/scene_file.h"
#include "scenes/simulation/simulation.h"

#include <carom/error.h>

#include <doctest/doctest.h>

namespace carom {

inline constexpr const char* weightless = "[world]\ngravity = [0, 0, 0]\n";
inline constexpr const char* floor_plane = "[[body]]\nname = 'floor'\nshape = 'plane'\n";

/// A [[body]] table for a ball of radius 0.1. `more` holds further keys, a line each.
inline std::string ball(const std::string& name, const std::string& position, const std::string& more = "") {
    return "[[body]]\nname = '" + name + "'\nshape = 'sphere'\nradius = 0.1\nposition = " + position + "\n" + more +
           "\n";
}

/// The same for a cube of edge 1.
inline std::string cube(const std::string& name, const std::string& position, const std::string& more = "") {
    return "[[body]]\nname = '" + name + "'\nshape = 'box'\nsize = [1, 1, 1]\nposition = " + position + "\n" + more +
           "\n";
}

inline std::string script(const std::string& source) {
    return "[script]\nsource = '''\n" + source + "\n'''\n";
}

/// The message of the Error that `work` throws, or empty.
template <class Work>
std::string refusal(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

inline DeviceInput holding(std::string_view control, double value = 1) {
    DeviceInput input;
    input.set(control, value);
    return input;
}

/// A simulation of a scene's text, with short ways to run it and ask about it.
struct Play : Simulation {
    explicit Play(const std::string& text, const SimulationOptions& options = {.threads = 1, .list_events = true})
        : Simulation{parse_scene(text, "test.toml"), options} {}
    explicit Play(Recording recording) : Simulation{std::move(recording), {.threads = 1}} {}

    /// Returns the events.
    std::vector<SceneEvent> run(int count, const DeviceInput& input = {}) {
        std::vector<SceneEvent> all;
        for (int k = 0; k < count; ++k) {
            tick(input);
            all.insert(all.end(), events().begin(), events().end());
        }
        return all;
    }
    bool has(std::string_view name) const { return frame()->bodies->find(name).has_value(); }
    SceneBody body(std::string_view name) const { return frame()->body(frame()->bodies->find(name).value()); }
    BodyState operator[](std::string_view name) const { return body(name).state; }
    std::vector<BodyState> states() const { return frame()->states; }
    /// The console's answer.
    std::string ask(const std::string& code) {
        apply(Evaluate{code});
        return frame()->console->back().text;
    }
};

} // namespace carom

#define CHECK_NEAR(a, b, tolerance) CHECK_LE(glm::distance(a, decltype(+(a))(b)), tolerance)
#define CHECK_SAYS(text, part) CHECK_EQ(doctest::String{std::string{text}.c_str()}, doctest::Contains(part))
