#include "app/window/imgui_host.h"

#include "app/shell/keys.h"
#include "app/ui/dialog.h"
#include "app/ui/paint.h"

#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui_internal.h>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

#include <algorithm>
#include <bit>

#define CAROM_IMGUI_HAS_EVENT_QUEUE (IMGUI_VERSION_NUM >= 18700)

namespace carom::inline app {
namespace {

constexpr const char* shader_version = "#version 330 core";

/// Whether a key does no more than type a character.
bool only_types(const SDL_Keysym& key) {
    return key.sym >= SDLK_SPACE && key.sym != SDLK_DELETE && (key.sym & SDLK_SCANCODE_MASK) == 0 &&
           (key.mod & KMOD_CTRL) == 0;
}

/// Whether a text box of several lines has the keyboard. Such a box is a child window with the box's own id.
bool in_editor() {
    const ImGuiContext& context = *ImGui::GetCurrentContext();
    const auto is_active = [&](const ImGuiWindow* window) { return window->ChildId == context.ActiveId; };
    return context.IO.WantTextInput && context.ActiveId != 0 && std::ranges::any_of(context.Windows, is_active);
}

bool concerns_file(const SDL_Event& event) {
    if (event.type != SDL_KEYDOWN)
        return event.type == SDL_QUIT || event.type == SDL_DROPBEGIN;
    // Some systems report AltGr, which types letters, as Ctrl with Alt.
    const bool control = (event.key.keysym.mod & KMOD_CTRL) != 0 && (event.key.keysym.mod & KMOD_ALT) == 0;
    const int key = key_of(event.key.keysym);
    return control && (key == SDLK_s || key == SDLK_q || key == SDLK_o || key == SDLK_n);
}

} // namespace

ImGuiHost::ImGuiHost(const Display& display) : display_(display) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = &state_;
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // A blinking cursor would keep an idle window drawing.
#if CAROM_IMGUI_HAS_EVENT_QUEUE
    io.ConfigInputTrickleEventQueue = false;
#endif
#if IMGUI_VERSION_NUM >= 19120
    io.ConfigDebugHighlightIdConflicts = false;
#endif
    ImGui_ImplSDL2_InitForOpenGL(display.window(), SDL_GL_GetCurrentContext());
    // A drag must go on beyond the window's edge. The back end takes that job from SDL, but never sees our buttons.
    SDL_SetHint(SDL_HINT_MOUSE_AUTO_CAPTURE, "1");
    ImGui_ImplOpenGL3_Init(shader_version);
}

ImGuiHost::~ImGuiHost() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

bool ImGuiHost::can_take(const SDL_Event& event) {
    const bool field_opening = state_.typing.field != 0 && !ImGui::GetIO().WantTextInput;
    if (batch_.closed || field_opening || state_.refocusing > 0)
        return false;
    // What is being typed counts as entered before the file is saved or closed.
    if (ImGui::GetIO().WantTextInput && state_.typing.field != 0 && concerns_file(event)) {
        ending_typing_ = !batch_.text;
        return false;
    }
    if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP)
        return !batch_.motion && !batch_.text;
    if (event.type == SDL_KEYDOWN && event.key.repeat == 0 && !only_types(event.key.keysym))
        return !batch_.text && !batch_.key_release;
    return true;
}

void ImGuiHost::take(const SDL_Event& event) {
    switch (event.type) {
    case SDL_MOUSEMOTION:
        mouse_ = {event.motion.x, event.motion.y};
        mouse_inside_ = batch_.motion = true;
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        mouse_ = {event.button.x, event.button.y};
        mouse_inside_ = batch_.closed = true;
        if (event.button.button >= SDL_BUTTON_LEFT && event.button.button <= SDL_BUTTON_RIGHT)
            buttons_[event.button.button - SDL_BUTTON_LEFT] = event.type == SDL_MOUSEBUTTONDOWN;
        break;
    case SDL_MOUSEWHEEL:
        wheel_ += Vec2{-event.wheel.preciseX, event.wheel.preciseY};
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        take_key(event);
        break;
    case SDL_TEXTINPUT:
        batch_.text = true;
        ImGui_ImplSDL2_ProcessEvent(&event);
        break;
    case SDL_WINDOWEVENT:
        if (event.window.event == SDL_WINDOWEVENT_LEAVE)
            mouse_inside_ = false;
        break;
    default:
        break;
    }
}

void ImGuiHost::take_key(const SDL_Event& event) {
    const bool down = event.type == SDL_KEYDOWN;
    batch_.key_release |= !down;
    batch_.closed = down && event.key.repeat == 0 && !(wants_keys() && only_types(event.key.keysym));
    // Outside ImGui's own text boxes Tab is a shortcut, or moves on to the next field.
    if (down && event.key.keysym.sym == SDLK_TAB && (state_.typing.field != 0 || !ImGui::GetIO().WantTextInput))
        tab_ = state_.typing.field != 0;
    else if (down && event.key.keysym.sym == SDLK_ESCAPE && !state_.dialog_open && in_editor())
        ending_typing_ = true; // ImGui would throw away all that was typed since the click.
    else
        ImGui_ImplSDL2_ProcessEvent(&event);
}

bool ImGuiHost::wants_keys() const {
    return ImGui::GetIO().WantTextInput || state_.typing.field != 0 || state_.dialog_open;
}

bool ImGuiHost::is_shortcut(const SDL_Event& event) const {
    return !wants_keys() || (!state_.dialog_open && concerns_file(event));
}

/// The back end asks the desktop where the mouse is, in SDL's units. Ours comes from the events, in points.
void ImGuiHost::feed_mouse() const {
    const auto [left, middle, right] = buttons_;
    const bool known = mouse_inside_ || left || middle || right;
    const ImVec2 place = known ? to_imgui(mouse_ * display_.density() / scale_) : ImVec2{-FLT_MAX, -FLT_MAX};
    const ImVec2 wheel = to_imgui(wheel_);
    const bool down[] = {left, right, middle};
    ImGuiIO& io = ImGui::GetIO();
#if CAROM_IMGUI_HAS_EVENT_QUEUE
    io.AddMousePosEvent(place.x, place.y);
    io.AddMouseWheelEvent(wheel.x, wheel.y);
    for (int button = 0; button < 3; ++button)
        io.AddMouseButtonEvent(button, down[button]);
#else
    io.MousePos = place;
    io.MouseWheelH = wheel.x;
    io.MouseWheel = wheel.y;
    for (int button = 0; button < 3; ++button)
        io.MouseDown[button] = down[button];
#endif
}

void ImGuiHost::begin_frame(double scale, double elapsed) {
    if (std::exchange(scale_, scale) != scale) {
#if IMGUI_VERSION_NUM < 19200
        // For new fonts. Destroying only its objects would leave release 1.86 believing that its buffers have a size.
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplOpenGL3_Init(shader_version);
#endif
        ui::apply_theme(scale);
        painter_.forget();
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = to_imgui(display_.pixels() / scale);
    io.DisplayFramebufferScale = to_imgui(Vec2{scale});
    io.DeltaTime = static_cast<float>(std::max(elapsed, 1e-4));
    feed_mouse();
    wheel_ = Vec2{0};
    batch_ = {};

    if (state_.typing.last_drawn != ImGui::GetFrameCount())
        state_.typing.field = 0;
    state_.refocusing = std::max(state_.refocusing - 1, 0);
    state_.marks.clear();
    state_.dialog_open = state_.tab_pending = false;
    state_.tab_pressed = std::exchange(tab_, false);
    ImGui::NewFrame();
    if (std::exchange(ending_typing_, false) || state_.tab_pressed)
        ImGui::ClearActiveID();
    if (ui::escape_pressed() && !io.WantTextInput)
        ImGui::ClosePopupsOverWindow(nullptr, false);
}

void ImGuiHost::end_frame(bool draw) {
    ImGui::Render();
    const glm::ivec2 size = display_.pixels();
    if (draw)
        painter_.paint(*ImGui::GetDrawData(), size.x, size.y, std::bit_cast<Rgba>(ui::colour::panel));
}

} // namespace carom::inline app
