#pragma once

#include "app/shell/labels.h"
#include "app/ui/geometry.h"
#include "render/view/camera.h"

#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace carom::inline render {
struct DrawList;
struct Picture;
} // namespace carom::inline render

namespace carom::inline app {

class Shell;

/// The preference that makes orbiting tumble freely, where otherwise it keeps the horizon level.
inline constexpr const char* free_trackball_switch = "Free trackball";

enum class Button { none, left, middle, right };

/// The mouse as a 3D view sees it. One button counts at a time, from a press over the view to its release.
/// For trackpads, the left button with Ctrl counts as the right one, and with Alt as the middle one.
struct Pointer {
    Vec2 position{0};
    Vec2 motion{0};                 ///< Since the last frame.
    Vec2 origin{0};                 ///< Where the button went down.
    bool over = false;              ///< Over the view, and not over a panel or a card.
    Button pressed = Button::none;  ///< In this frame.
    Button held = Button::none;     ///< From the frame of the press to the one before the release.
    Button released = Button::none; ///< In this frame.
    bool dragged = false;           ///< It has moved more than a click may since the press.
    bool double_clicked = false;
    bool shift = false, ctrl = false;

    bool clicked(Button button = Button::left) const { return released == button && !dragged; }
};

/// A 3D view: its picture, its camera, the mouse over it, and flat drawing on top of it.
/// Each frame call begin(), let tools use the pointer, then call navigate() and show().
class View {
public:
    explicit View(Shell& shell);
    ~View();

    Camera camera;
    /// While it is set, the camera looks straight from this side, and what would orbit pans.
    std::optional<ViewSide> fixed_side;

    void begin(const Rect& rect);
    const Rect& rect() const { return rect_; }
    const Pointer& pointer() const { return pointer_; }
    /// Keeps the present press from moving the camera until its release. Tools call it when they take a press.
    void capture() { captured_ = true; }
    bool captured() const { return captured_; }

    /// Left, middle and right drags that no tool captured orbit, zoom and pan; the wheel zooms; 1, 3 and 7 look along
    /// an axis; F frames `focus` and Home `everything`. Draws the axis compass, and adds to the shell's hints.
    void navigate(const Aabb& focus, const Aabb& everything);
    /// Glides the camera until the box fills the view, or jumps there.
    void frame(const Aabb& box, bool glide = true);
    void look_from(ViewSide side);
    /// Carries the camera along, in a glide too.
    void shift(const Vec3& offset);
    /// Jumps to a view, whatever its viewport.
    void set_camera(const Camera& view);

    /// Draws the picture. Without a call, and unless stale(), the last one stays, which costs nothing.
    void show(const DrawList& list);
    /// Whether the camera or the view's size has changed since show().
    bool stale() const;
    /// The last picture, without what is drawn flat on it.
    Picture picture() const;

    /// These take and give places in the window, where the camera's own work from the view's corner.
    Ray ray(const Vec2& position) const { return camera.ray(position - rect_.min); }
    Ray ray() const { return ray(pointer_.position); }
    /// Nothing for a point behind the camera.
    std::optional<Vec2> project(const Vec3& point) const;
    /// Where the pointer is in the plane through `point` that faces the camera.
    Vec3 pointer_in_view_plane(const Vec3& point) const;

    /// Flat drawing, over the picture and clipped to it. Widths and radii are in points.
    ImDrawList& canvas() const;
    void line(const Vec3& from, const Vec3& to, ImU32 colour, double width = 1.5) const;
    void path(std::span<const Vec3> points, ImU32 colour, double width = 1.5) const;
    void arrow(const Vec3& from, const Vec3& to, ImU32 colour, double width = 2) const;
    void dot(const Vec3& point, ImU32 colour, double radius = 3.5) const;
    /// Text on a dark pill, above the point if no other label is there.
    void label(const Vec3& point, std::string_view text, ImU32 colour = IM_COL32_WHITE) const;
    Labels& labels() const;

private:
    struct Target;

    void read_pointer();
    void drag_camera();
    void use_keys(const Aabb& focus, const Aabb& everything);
    void orbit(const Vec2& to, const Vec2& motion);
    void glide();

    Shell& shell_;
    Rect rect_{{0, 0}, {1, 1}};
    Pointer pointer_;
    int physical_button_ = 0;
    bool captured_ = false;
    std::optional<Camera> destination_;
    std::unique_ptr<Target> target_;
};

} // namespace carom::inline app
