#include "app/ui/theme.h"
#include "render/gl/screen.h"
#include "tests/window/driver.h"

#include <backends/imgui_impl_opengl3.h>
#include <doctest/doctest.h>

#include <bit>

using namespace carom;

namespace {

/// Paints a frame as the window does, then all of it with ImGui's own back end, and counts the pixels that differ.
int stale_pixels(Driver& user) {
    user.window.frame(0);
    const Picture kept = user.window.picture();
    clear_area({0, 0, kept.width, kept.height}, std::bit_cast<Rgba>(ui::colour::panel));
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    const Picture whole = user.window.picture();
    int count = 0;
    for (std::size_t k = 0; k < whole.pixels.size(); ++k)
        count += difference(kept.pixels[k], whole.pixels[k]) > 1 ? 1 : 0;
    user.settle();
    return count;
}

} // namespace

TEST_CASE("a window that is painted only where it changed is the window painted whole") {
    Driver user({"dominoes"});
    for (const double scale : {1.0, 1.15}) {
        user.window.shell().preferences.interface_scale = scale;
        user.settle();
        CAPTURE(scale);
        CHECK(stale_pixels(user) == 0);
        user.play(0.1);
        CHECK(stale_pixels(user) == 0);
        for (const char* name : {"World", "View", "Bodies", "floor", "Plots", "Timing", "Timing", "File", "Presets"}) {
            CAPTURE(name);
            user.move_to(user.find(name).centre());
            CHECK(stale_pixels(user) == 0);
            user.click(name);
            CHECK(stale_pixels(user) == 0);
            user.wheel(-2);
            CHECK(stale_pixels(user) == 0);
            user.key("Escape");
            CHECK(stale_pixels(user) == 0);
        }
        for (const char* key : {"F1", "F1", "Tab", "Tab", "7"}) {
            CAPTURE(key);
            user.key(key);
            CHECK(stale_pixels(user) == 0);
        }
    }
}

TEST_CASE("the menus and the panels are still drawn after each change of the interface's size") {
    Driver user;
    user.key("Ctrl+N");
    user.picture();
    for (const std::string size : {"125%", "150%", "100%"}) {
        CAPTURE(size);
        user.choose("File", "Interface size");
        user.click(size);
        const Picture picture = user.picture();
        for (const char* name : {"New", "Bodies"}) {
            const Rect rect = user.find(name);
            int lit = 0;
            for (int y = 0; y < rect.size().y; ++y)
                for (int x = 0; x < rect.size().x; ++x)
                    lit += user.colour_at(picture, rect.min + Vec2(x, y)).g > 150 ? 1 : 0;
            CHECK(lit > 10);
        }
    }
}
