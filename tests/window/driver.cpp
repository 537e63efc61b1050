#include "tests/window/driver.h"

#include "scenes/simulation/simulation.h"

#include <SDL.h>

#include <algorithm>
#include <stdexcept>
#include <unistd.h>

namespace carom {
namespace {

constexpr double frame_time = 1.0 / 60;

const ui::Mark* last_mark(std::string_view name) {
    const auto& marks = ui::marks();
    const auto found =
        std::find_if(marks.rbegin(), marks.rend(), [&](const ui::Mark& mark) { return mark.name == name; });
    return found == marks.rend() ? nullptr : &*found;
}

/// ImGui passes over the events of other windows.
Uint32 window_id() {
    return SDL_GetWindowID(SDL_GL_GetCurrentWindow());
}

void push_key(std::string_view name, bool down) {
    const SDL_Keycode code = SDL_GetKeyFromName(std::string(name).c_str());
    if (code == SDLK_UNKNOWN)
        throw std::runtime_error("no key is called " + std::string(name));
    const int modifier = code == SDLK_LCTRL    ? KMOD_LCTRL
                         : code == SDLK_LSHIFT ? KMOD_LSHIFT
                         : code == SDLK_LALT   ? KMOD_LALT
                                               : 0;
    SDL_SetModState(static_cast<SDL_Keymod>(down ? SDL_GetModState() | modifier : SDL_GetModState() & ~modifier));
    SDL_Event event{};
    event.type = down ? SDL_KEYDOWN : SDL_KEYUP;
    event.key.windowID = window_id();
    event.key.state = down ? SDL_PRESSED : SDL_RELEASED;
    event.key.keysym = {SDL_GetScancodeFromKey(code), code, static_cast<Uint16>(SDL_GetModState())};
    SDL_PushEvent(&event);
}

} // namespace

Driver::Driver(const std::vector<std::string>& inputs, const std::string& configuration)
    : window({configuration, true}) {
    window.shell().files.folder = folder.path();
    window.start(inputs);
    settle();
}

void Driver::run_frame(double elapsed) {
    window.frame(elapsed, false);
    while (sandbox().busy())
        usleep(50);
}

void Driver::settle() {
    // What an event sets off shows a frame later, and ImGui needs another to lay out what has appeared.
    for (int quiet = 0; quiet < 3; ++quiet) {
        const bool waiting = SDL_HasEvents(SDL_FIRSTEVENT, SDL_LASTEVENT) == SDL_TRUE;
        run_frame(0);
        if (window.busy())
            usleep(1000);
        if (waiting || window.busy())
            quiet = 0;
    }
}

void Driver::play(double seconds) {
    for (long frames = std::lround(seconds / frame_time); frames > 0; --frames)
        run_frame(frame_time);
    settle();
}

void Driver::load(std::string_view scene_text) {
    drop({folder.write("scene.toml", scene_text)});
    if (sandbox().running())
        key("Space");
}

void Driver::set_key(std::string_view name, bool down) {
    push_key(name, down);
    settle();
}

void Driver::key(std::string_view shortcut) {
    const std::size_t plus = shortcut.find('+', 1);
    const std::string first =
        plus == std::string_view::npos ? std::string(shortcut) : "Left " + std::string(shortcut.substr(0, plus));
    push_key(first, true);
    if (plus != std::string_view::npos)
        key(shortcut.substr(plus + 1));
    set_key(first, false);
}

void Driver::type(std::string_view text) {
    for (; !text.empty(); text.remove_prefix(std::min<std::size_t>(text.size(), 1))) {
        SDL_Event event{};
        event.type = SDL_TEXTINPUT;
        event.text.windowID = window_id();
        std::size_t length = 1;
        while (length < text.size() && (text[length] & 0xc0) == 0x80)
            ++length;
        text.copy(event.text.text, length);
        text.remove_prefix(length - 1);
        SDL_PushEvent(&event);
    }
    settle();
}

void Driver::move_to(const Vec2& place, int frames) {
    const Vec2 from = mouse_;
    for (int i = 1; i <= frames; ++i) {
        mouse_ = glm::mix(from, place, static_cast<double>(i) / frames);
        SDL_Event event{};
        event.type = SDL_MOUSEMOTION;
        event.motion.x = static_cast<int>(std::lround(mouse_.x * window.shell().scale));
        event.motion.y = static_cast<int>(std::lround(mouse_.y * window.shell().scale));
        SDL_PushEvent(&event);
        run_frame(frame_time);
    }
    settle();
}

void Driver::push_button(Button button, bool down) {
    SDL_Event event{};
    event.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
    event.button.button = button == Button::left     ? SDL_BUTTON_LEFT
                          : button == Button::middle ? SDL_BUTTON_MIDDLE
                                                     : SDL_BUTTON_RIGHT;
    event.button.x = static_cast<int>(std::lround(mouse_.x * window.shell().scale));
    event.button.y = static_cast<int>(std::lround(mouse_.y * window.shell().scale));
    SDL_PushEvent(&event);
}

void Driver::press(Button button) {
    push_button(button, true);
    settle();
}

void Driver::release(Button button) {
    push_button(button, false);
    settle();
}

void Driver::click_at(const Vec2& place, Button button) {
    move_to(place);
    push_button(button, true);
    release(button);
}

void Driver::drag(const Vec2& from, const Vec2& to, Button button) {
    move_to(from);
    press(button);
    move_to(to, 6);
    release(button);
}

void Driver::wheel(double notches) {
    SDL_Event event{};
    event.type = SDL_MOUSEWHEEL;
    event.wheel.y = static_cast<int>(notches);
    event.wheel.preciseY = static_cast<float>(notches);
    SDL_PushEvent(&event);
    settle();
}

void Driver::drop(const std::vector<std::string>& paths) {
    const auto push = [](Uint32 type, char* file) {
        SDL_Event event{};
        event.type = type;
        event.drop.file = file;
        SDL_PushEvent(&event);
    };
    push(SDL_DROPBEGIN, nullptr);
    for (const std::string& path : paths)
        push(SDL_DROPFILE, SDL_strdup(path.c_str()));
    push(SDL_DROPCOMPLETE, nullptr);
    settle();
}

void Driver::close() {
    SDL_Event event{};
    event.type = SDL_QUIT;
    SDL_PushEvent(&event);
    settle();
}

bool Driver::shows(std::string_view name) const {
    return last_mark(name) != nullptr;
}

Rect Driver::find(std::string_view name) {
    for (int attempt = 0; attempt < 60; ++attempt) {
        const ui::Mark* mark = last_mark(name);
        if (mark == nullptr)
            break;
        if (mark->visible)
            return mark->rect;
        const double direction = mark->rect.centre().y < mark->panel.centre().y ? 1 : -1;
        move_to(mark->panel.centre());
        wheel(direction);
    }
    throw std::runtime_error("the window shows no '" + std::string(name) + "'");
}

void Driver::enter(std::string_view field, std::string_view text) {
    click(field);
    key("Ctrl+A");
    type(text);
    key("Return");
}

void Driver::choose(std::string_view menu, std::string_view item) {
    click(menu);
    click(item);
}

SceneBody Driver::body(std::string_view name) {
    const auto index = frame().bodies->find(name);
    if (!index)
        throw std::runtime_error("the scene has no '" + std::string(name) + "'");
    return frame().body(*index);
}

Scene Driver::scene() {
    Scene result;
    sandbox().run([&](Simulation& simulation) {
        result = simulation.scene();
        return Jobs::Finish{};
    });
    settle();
    return result;
}

Vec2 Driver::place_of(const Vec3& point) {
    return sandbox().view.project(point).value();
}

std::string Driver::messages() {
    std::string text;
    for (const Messages::Message& message : window.shell().messages.shown())
        text += (text.empty() ? "" : "\n") + message.text;
    return text;
}

Picture Driver::picture() {
    window.frame(0, true);
    Picture result = window.picture();
    settle();
    return result;
}

Rgba Driver::colour_at(const Picture& picture, const Vec2& place) {
    const glm::ivec2 pixel = place * window.shell().scale;
    return picture.at(pixel.x, pixel.y);
}

int difference(Rgba a, Rgba b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

} // namespace carom
