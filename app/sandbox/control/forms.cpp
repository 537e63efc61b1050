#include "app/sandbox/control/forms.h"

#include <algorithm>
#include <cctype>

namespace carom::inline sandbox {

std::string caption_of(std::string_view word) {
    std::string caption(word);
    std::replace(caption.begin(), caption.end(), '_', ' ');
    if (!caption.empty())
        caption[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(caption[0])));
    return caption;
}

std::vector<std::string> captions_of(Words words) {
    std::vector<std::string> captions;
    for (const std::string_view word : words)
        captions.push_back(caption_of(word));
    return captions;
}

bool name_field(const char* name, std::string& value, const std::vector<std::string>& names) {
    const auto found = std::find(names.begin(), names.end(), value);
    int chosen = found == names.end() ? -1 : static_cast<int>(found - names.begin());
    if (!ui::choice_field(name, chosen, names, value.c_str()) || chosen < 0)
        return false;
    value = names[chosen];
    return true;
}

Column::Column(const char* name, double width) : last_(width == 0) {
    ImGui::BeginChild(name, to_imgui({width, 0}));
}

Column::~Column() {
    ImGui::EndChild();
    if (!last_)
        ImGui::SameLine(0, 14);
}

} // namespace carom::inline sandbox
