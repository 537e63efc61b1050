#include "app/shell/view.h"

#include "app/shell/compass.h"
#include "app/shell/screen_painter.h"
#include "app/shell/shell.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr double click_slack = 4; ///< Points that the mouse may move in a click.
constexpr double zoom_per_notch = 0.88;
constexpr double zoom_per_point = 0.006;
constexpr double glide_rate = 16;    ///< 1/s.
constexpr double pan_per_notch = 30; ///< Points.

Button meaning_of(int physical_button, const ImGuiIO& io) {
    if (physical_button != ImGuiMouseButton_Left)
        return physical_button == ImGuiMouseButton_Right ? Button::right : Button::middle;
    // Some desktops keep Alt with a drag for moving windows, hence the second way.
    if (io.KeyAlt || (io.KeyCtrl && io.KeyShift))
        return Button::middle;
    return io.KeyCtrl ? Button::right : Button::left;
}

} // namespace

struct View::Target {
    Inset inset;
    Labels labels;
    std::optional<Camera> camera; ///< Of the picture that it holds.
};

View::View(Shell& shell) : shell_(shell), target_(std::make_unique<Target>()) {}

View::~View() = default;

void View::begin(const Rect& rect) {
    rect_ = {rect.min, glm::max(rect.max, rect.min + 1.0)};
    camera.viewport = rect_.size();
    const glm::ivec2 low = glm::floor(rect_.min * shell_.scale), high = glm::ceil(rect_.max * shell_.scale);
    const auto window_height = static_cast<int>(std::lround(ImGui::GetIO().DisplaySize.y * shell_.scale));
    target_->inset.place = {low.x, window_height - high.y, high.x - low.x, high.y - low.y};
    ui::mark("3D view", rect_);
    shell_.message_anchor = {rect_.centre().x, rect_.max.y};

    ImDrawList& list = canvas();
    target_->inset.add_to(list);
    list.PushClipRect(to_imgui(rect_.min), to_imgui(rect_.max));
    labels().begin(list, rect_);

    read_pointer();
    glide();
    if (fixed_side) {
        camera.look_from(*fixed_side);
        camera.orthographic = true;
        if (destination_)
            destination_->orientation = camera.orientation;
        return;
    }
    const CompassInput input = compass(camera, rect_);
    if (input.side)
        look_from(*input.side);
    if (input.drag != Vec2{0})
        orbit(rect_.centre(), input.drag);
}

void View::read_pointer() {
    const ImGuiIO& io = ImGui::GetIO();
    Pointer& p = pointer_;
    const bool known = ImGui::IsMousePosValid();
    const Vec2 position = known ? from_imgui(io.MousePos) : p.position;
    p.motion = position - p.position;
    p.position = position;
    p.over = known && !io.WantCaptureMouse && rect_.contains(position);
    p.shift = io.KeyShift;
    p.ctrl = io.KeyCtrl;
    p.pressed = p.released = Button::none;
    p.double_clicked = false;
    if (p.held != Button::none) {
        p.dragged |= distance(p.position, p.origin) > click_slack;
        if (!ImGui::IsMouseDown(physical_button_))
            p.released = std::exchange(p.held, Button::none);
        return;
    }
    captured_ = p.dragged = false;
    for (int button = 0; button < 3 && p.over; ++button) {
        if (!ImGui::IsMouseClicked(button))
            continue;
        physical_button_ = button;
        p.pressed = p.held = meaning_of(button, io);
        p.origin = position;
        p.motion = Vec2{0};
        p.double_clicked = ImGui::IsMouseDoubleClicked(button);
    }
}

void View::navigate(const Aabb& focus, const Aabb& everything) {
    use_keys(focus, everything);
    if (captured_ && pointer_.held != Button::none)
        return;
    drag_camera();
    const ImGuiIO& io = ImGui::GetIO();
    if (const Vec2 wheel{io.MouseWheelH, io.MouseWheel}; pointer_.over && wheel != Vec2{0}) {
        destination_.reset();
        if (pointer_.shift)
            camera.pan(pan_per_notch * wheel);
        else
            camera.zoom_at(pointer_.position - rect_.min, std::pow(zoom_per_notch, wheel.y));
    }
    for (const Shell::Hint& hint :
         {Shell::Hint{"Left", fixed_side ? "pan" : "orbit"}, {"Middle", "zoom"}, {"Right", "pan"}, {"Wheel", "zoom"}})
        if (std::none_of(shell_.hints.begin(), shell_.hints.end(),
                         [&](const auto& h) { return h.input == hint.input; }))
            shell_.hints.push_back(hint);
}

void View::use_keys(const Aabb& focus, const Aabb& everything) {
    const auto digit = [&](const std::string& modifier, char key) {
        return shell_.keys.pressed(modifier + key) || shell_.keys.pressed(modifier + "Keypad " + key);
    };
    struct AxisKey {
        char key;
        ViewSide side, opposite;
    };
    for (const auto [key, side, opposite] : {AxisKey{'1', ViewSide::front, ViewSide::back},
                                             {'3', ViewSide::right, ViewSide::left},
                                             {'7', ViewSide::top, ViewSide::bottom},
                                             {'0', ViewSide::corner, ViewSide::corner}}) {
        if (digit("", key))
            look_from(side);
        if (digit("Ctrl+", key))
            look_from(opposite);
    }
    if (digit("", '5') && !fixed_side)
        camera.orthographic = !camera.orthographic;
    if (shell_.keys.pressed("F") || shell_.keys.pressed("Keypad ."))
        frame(focus.empty() ? everything : focus);
    if (shell_.keys.pressed("Home"))
        frame(everything);
}

void View::drag_camera() {
    if (pointer_.held == Button::none || !pointer_.dragged || pointer_.motion == Vec2{0})
        return;
    destination_.reset();
    if (pointer_.held == Button::left && !fixed_side)
        orbit(pointer_.position, pointer_.motion);
    else if (pointer_.held == Button::middle)
        camera.zoom(std::exp(zoom_per_point * pointer_.motion.y));
    else
        camera.pan(pointer_.motion);
}

void View::orbit(const Vec2& to, const Vec2& motion) {
    destination_.reset();
    if (shell_.preferences.is_on(free_trackball_switch))
        camera.tumble(to - motion - rect_.min, to - rect_.min);
    else
        camera.orbit(motion);
}

void View::frame(const Aabb& box, bool glide) {
    Camera framed = destination_.value_or(camera);
    framed.frame(box);
    if (glide)
        destination_ = framed;
    else
        set_camera(framed);
}

void View::look_from(ViewSide side) {
    destination_ = destination_.value_or(camera);
    destination_->look_from(side);
}

void View::set_camera(const Camera& view) {
    destination_.reset();
    camera = view;
    camera.viewport = rect_.size();
}

void View::shift(const Vec3& offset) {
    camera.target += offset;
    if (destination_)
        destination_->target += offset;
}

void View::glide() {
    if (!destination_)
        return;
    destination_->viewport = camera.viewport;
    destination_->orthographic = camera.orthographic;
    camera = interpolate(camera, *destination_, 1 - std::exp(-glide_rate * shell_.frame_time));
    shell_.animate();
    const double gap = distance(camera.eye(), destination_->eye()) + distance(camera.target, destination_->target);
    if (gap / camera.distance + distance(camera.up(), destination_->up()) < 2e-3)
        set_camera(Camera(*destination_));
}

void View::show(const DrawList& list) {
    target_->camera.reset();
    if (!shell_.drawing)
        return;
    const PixelRect& area = target_->inset.place;
    target_->inset.pixels.resize(area.width, area.height, RenderTarget::Layout::window);
    target_->inset.pixels.bind();
    shell_.renderer.draw(list, camera, {0, 0, area.width, area.height});
    target_->camera = camera;
}

bool View::stale() const {
    return target_->camera != camera || target_->inset.area() != target_->inset.place;
}

Picture View::picture() const {
    const RenderTarget& pixels = target_->inset.pixels;
    pixels.bind();
    return read_framebuffer(pixels.width(), pixels.height());
}

std::optional<Vec2> View::project(const Vec3& point) const {
    const auto pixel = camera.project(point);
    return pixel ? std::optional(*pixel + rect_.min) : std::nullopt;
}

Vec3 View::pointer_in_view_plane(const Vec3& point) const {
    return camera.unproject(pointer_.position - rect_.min, camera.depth(point));
}

ImDrawList& View::canvas() const {
    return *ImGui::GetBackgroundDrawList();
}

void View::line(const Vec3& from, const Vec3& to, ImU32 colour, double width) const {
    const Vec3 ends[] = {from, to};
    path(ends, colour, width);
}

void View::path(std::span<const Vec3> points, ImU32 colour, double width) const {
    ImDrawList& list = canvas();
    for (const Vec3& point : points) {
        if (const auto place = project(point))
            list.PathLineToMergeDuplicate(to_imgui(*place));
        else
            list.PathStroke(colour, ImDrawFlags_None, static_cast<float>(width));
    }
    list.PathStroke(colour, ImDrawFlags_None, static_cast<float>(width));
}

void View::arrow(const Vec3& from, const Vec3& to, ImU32 colour, double width) const {
    const auto tail = project(from), tip = project(to);
    if (!tail || !tip || distance(*tail, *tip) < 1)
        return;
    const Vec2 head = std::min(5 + 3 * width, distance(*tail, *tip)) * normalize(*tip - *tail);
    const Vec2 neck = *tip - head, barb = 0.42 * Vec2{-head.y, head.x};
    canvas().AddLine(to_imgui(*tail - 0.5), to_imgui(neck - 0.5), colour, static_cast<float>(width));
    canvas().AddTriangleFilled(to_imgui(*tip), to_imgui(neck + barb), to_imgui(neck - barb), colour);
}

void View::dot(const Vec3& point, ImU32 colour, double radius) const {
    if (const auto place = project(point))
        canvas().AddCircleFilled(to_imgui(*place), static_cast<float>(radius), colour);
}

void View::label(const Vec3& point, std::string_view text, ImU32 colour) const {
    if (const auto place = project(point))
        labels().add({*place, {0, -1}, 10, std::string{text}, colour, ui::with_alpha(ui::colour::bar, 0.85)});
}

Labels& View::labels() const {
    return target_->labels;
}

} // namespace carom::inline app
