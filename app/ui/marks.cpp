#include "app/ui/marks.h"

#include "app/ui/state.h"

namespace carom::ui {

void mark(std::string_view name) {
    const ImDrawList& list = *ImGui::GetWindowDrawList();
    const Rect panel{from_imgui(list.GetClipRectMin()), from_imgui(list.GetClipRectMax())};
    const Rect rect = item_rect();
    marks().push_back({std::string(name), rect, panel.contains(rect.centre()), panel});
}

void mark(std::string_view name, const Rect& rect) {
    marks().push_back({std::string(name), rect, true, rect});
}

std::vector<Mark>& marks() {
    return state().marks;
}

} // namespace carom::ui
