#include "app/ui/fields.h"

#include "app/ui/dialog.h"
#include "app/ui/paint.h"
#include "app/ui/state.h"
#include "app/ui/widgets.h"
#include "scenes/document/parameters.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <optional>

namespace carom::ui {
namespace {

constexpr double label_share = 0.42; ///< Of a row's width.
constexpr double widest_label = 150;
constexpr double vector_gap = 3;
constexpr float drag_threshold = 3;
constexpr int most_choices_shown = 12;

/// One box of a field.
struct Box {
    const char* name;
    double width;
    FieldDetails details;
    std::optional<int> axis;

    bool is_mixed() const { return details.mixed[axis.value_or(0)]; }
    bool is_linked() const { return state().link && state().link->set && !details.key.empty(); }
};

FieldDetails take_details() {
    return std::exchange(state().details, {});
}

/// What was typed, without the unit, and with points for the commas of a number such as "0,25" or "1/0,5".
std::string typed_formula(std::string text, std::string_view unit) {
    std::string digits = text.substr(0, text.size() - (text.ends_with(unit) ? unit.size() : 0));
    std::erase(digits, ' ');
    std::replace(digits.begin(), digits.end(), ',', '.');
    return digits.find_first_not_of("0123456789.+-/eE") == std::string::npos ? digits : std::string{trim(text)};
}

bool uses_parameters(const std::string& formula) {
    try {
        value_of(formula, {});
        return false;
    } catch (const Error&) {
        return true;
    }
}

/// As many digits as fit the width.
std::string fitted_number(double value, double width, double noise = rounding_noise) {
    int digits = 5;
    while (digits > 1 && text_size(quantity(value, {}, digits, noise)).x > width)
        --digits;
    return quantity(value, {}, digits, noise);
}

double vector_box_width() {
    return std::floor(std::min(0.215 * room().x, 90.0));
}

void begin_typing(ImGuiID field, const std::string& text) {
    state().typing = {field, text, text, ImGui::GetFrameCount(), ImGui::GetFrameCount()};
}

/// The box that is being typed in. Gives its text when the user leaves it, if they have changed it.
std::optional<std::string> typing_box(const char* name, double width) {
    State::Typing& typing = state().typing;
    const int frames_open = ImGui::GetFrameCount() - typing.began;
    typing.last_drawn = ImGui::GetFrameCount();
    if (frames_open == 1)
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(static_cast<float>(width));
    ImGui::PushID(name);
    ImGui::InputText("##typing", &typing.text, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopID();
    mark(name);
    ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                        typing.refusal.empty() ? colour::accent : colour::bad, rounding, 0, 1.5F);
    if (!typing.refusal.empty()) {
        const Rect rect = item_rect();
        const Vec2 size = text_size(typing.refusal, Font::small) + Vec2{12, 6};
        const Vec2 corner{std::max(rect.max.x - size.x, 0.0), rect.max.y + 2};
        fill(*ImGui::GetForegroundDrawList(), {corner, corner + size}, colour::bar);
        draw_text(*ImGui::GetForegroundDrawList(), corner + 0.5 * size, Vec2{0.5}, typing.refusal, colour::bad,
                  Font::small);
    }
    // ImGui takes a frame or two to hand the keyboard over.
    if (ImGui::IsItemActive() || (frames_open < 3 && !ImGui::IsItemDeactivated()))
        return std::nullopt;
    typing.field = 0;
    return typing.text == typing.original || escape_pressed() ? std::nullopt : std::optional(typing.text);
}

bool type_number(const Box& box, double& value, const NumberFormat& format, bool had_formula) {
    const auto typed = typing_box(box.name, box.width);
    if (!typed)
        return false;
    const FormulaLink* link = state().link;
    const std::string formula = typed_formula(*typed, format.unit);
    try {
        const double number = std::clamp(value_of(formula, link ? link->parameters : std::span<const SceneParameter>{}),
                                         format.min, format.max);
        if (const bool tied = uses_parameters(formula); box.is_linked() && (tied || had_formula)) {
            link->set(box.details.key, box.axis, tied ? formula : format_number(number));
            return false;
        }
        value = number;
        return true;
    } catch (const Error& error) {
        if (enter_pressed()) {
            begin_typing(ImGui::GetID(box.name), std::string(state().typing.original));
            state().typing.text = *typed;
            state().typing.refusal = error.what();
        }
        return false;
    }
}

bool drag_number(const Area& area, double& value, const NumberFormat& format) {
    if (ImGui::IsItemActivated())
        state().drag_start = value;
    if (!area.active || !ImGui::IsMouseDragging(0, drag_threshold) || ImGui::GetIO().MouseDelta.x == 0)
        return false;
    const double step = format.drag_step * (ImGui::GetIO().KeyShift ? 0.1 : 1);
    const double dragged = state().drag_start + step * ImGui::GetMouseDragDelta(0, drag_threshold).x;
    // Dividing by a whole number gives the nearest double to a round value, which multiplying by 0.01 does not.
    const double tidy = std::pow(10, -std::floor(std::log10(step)));
    value = std::clamp(std::round(dragged * tidy) / tidy, format.min, format.max);
    return true;
}

/// Whether Tab, pressed in the box before this one, has handed the keyboard on.
bool takes_tab() {
    return std::exchange(state().tab_pending, false);
}

bool draw_number_box(const Box& box, double& value, const NumberFormat& format) {
    const ImGuiID id = ImGui::GetID(box.name);
    const std::string formula = box.is_linked() ? state().link->written(box.details.key, box.axis, value) : "";
    if (state().typing.field == id) {
        const bool changed = type_number(box, value, format, !formula.empty());
        state().tab_pending = state().tab_pressed;
        return changed;
    }
    const Area area(box.name, {box.width, row_height});
    const bool changed = formula.empty() && drag_number(area, value, format);
    const float travel = ImGui::GetIO().MouseDragMaxDistanceSqr[0];
    const double noise = std::min(1e-6 * format.drag_step, 1e-8);
    if ((area.clicked && travel < drag_threshold * drag_threshold) || takes_tab())
        begin_typing(id, box.is_mixed()     ? ""
                         : !formula.empty() ? formula
                                            : fmt::format("{:.10g}", std::abs(value) < noise ? 0 : value));
    if (area.hovered || area.active)
        ImGui::SetMouseCursor(formula.empty() ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_TextInput);
    if (!formula.empty())
        tooltip("= " + formula);

    fill(area.list, area.rect, area.hovered || area.active ? colour::hovered : colour::field);
    if (box.axis)
        fill(area.list, {area.rect.min + Vec2{0, 6}, area.rect.min + Vec2{2, row_height - 6}}, colour::axes[*box.axis],
             1);
    const double y = area.rect.centre().y, unit_width = text_size(format.unit, Font::small).x;
    if (box.is_mixed())
        mark(fmt::format("{} differs", box.name), area.rect);
    draw_text(area.list, {area.rect.min.x + 8, y}, {0, 0.5},
              box.is_mixed() ? "mixed" : fitted_number(value, box.width - unit_width - 13, noise),
              box.is_mixed()    ? colour::muted
              : formula.empty() ? colour::text
                                : colour::warning);
    if (!box.is_mixed())
        draw_text(area.list, {area.rect.max.x - 7, y}, {1, 0.5}, format.unit, colour::muted, Font::small);
    return changed;
}

void draw_label(const Rect& rect, std::string_view name, std::string_view unit) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Vec2 start{rect.min.x, rect.centre().y};
    const std::string caption = elided(name, rect.size().x);
    draw_text(list, start, {0, 0.5}, caption, IM_COL32(188, 196, 210, 255));
    draw_text(list, start + Vec2{text_size(caption).x + 5, 0.5}, {0, 0.5}, unit, colour::muted, Font::small);
}

bool text_box(const char* name, std::string& value, bool wraps) {
    constexpr double margin = 8, most_lines = 5;
    const double width = room().x - 2 * margin, line = ImGui::GetFontSize();
    const double wrapped = ImGui::CalcTextSize(value.c_str(), nullptr, false, static_cast<float>(width)).y;
    const double further = wraps ? std::clamp(wrapped, line, most_lines * line) - line : 0;
    const ImGuiID id = ImGui::GetID(name);
    if (state().typing.field == id) {
        const auto typed = typing_box(name, room().x);
        // What lies below holds still, so that the click which ends the typing finds it.
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() + static_cast<float>(further));
        value = typed.value_or(value);
        return typed.has_value();
    }
    const Area area(name, {room().x, row_height + further});
    if (area.clicked)
        begin_typing(id, value);
    if (area.hovered)
        ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    fill(area.list, area.rect, area.hovered ? colour::hovered : colour::field);
    const Vec2 corner = area.rect.min + Vec2{margin, std::round((row_height - line) / 2)};
    const ImVec4 clip{to_imgui(corner).x, to_imgui(corner).y, to_imgui(area.rect.max).x,
                      static_cast<float>(corner.y + line + further)};
    area.list.AddText(nullptr, 0, to_imgui(corner), ImGui::GetColorU32(colour::text),
                      (wraps ? value : elided(value, width)).c_str(), nullptr, wraps ? static_cast<float>(width) : 0,
                      &clip);
    return false;
}

/// Those that hold every word of the query, and then the shortest first.
std::vector<int> all_matching(const std::vector<std::string>& options, const std::string& query) {
    const std::string wanted = lowercase(query);
    const std::vector<std::string_view> words = split_at(wanted, " ");
    std::vector<int> found;
    for (std::size_t k = 0; k < options.size(); ++k)
        if (std::ranges::all_of(
                words, [&](std::string_view word) { return lowercase(options[k]).find(word) != std::string::npos; }))
            found.push_back(static_cast<int>(k));
    if (!query.empty())
        std::ranges::stable_sort(found, {}, [&](int k) { return options[k].size(); });
    return found;
}

std::optional<int> list_choices(const std::vector<std::string>& options, const std::vector<int>& shown, int chosen) {
    std::optional<int> picked;
    for_visible_rows(static_cast<int>(shown.size()), [&](int row) {
        if (list_row(options[shown[row]], shown[row] == chosen))
            picked = shown[row];
    });
    return picked;
}

/// A long list, under a box that narrows it. Enter takes the first.
std::optional<int> search_choices(const std::vector<std::string>& options, int chosen) {
    std::string& query = state().choice_query;
    if (ImGui::IsWindowAppearing()) {
        query.clear();
        ImGui::SetKeyboardFocusHere();
    }
    search_box("Search##choices", query);
    const std::vector<int> shown = all_matching(options, query);
    if (escape_pressed())
        return chosen;
    if (enter_pressed() && !shown.empty())
        return shown.front();
    const Scroller rows("choices");
    return list_choices(options, shown, chosen);
}

} // namespace

FormulaLink::FormulaLink() : outer_(std::exchange(state().link, this)) {}

FormulaLink::~FormulaLink() {
    state().link = outer_;
}

void describe_next(FieldDetails details) {
    state().details = std::move(details);
}

glm::bvec3 edited_axes() {
    return state().edited_axes;
}

std::string quantity(double value, std::string_view unit, int digits, double noise) {
    if (std::isnan(value))
        return "–";
    // 14.715 is 14.72, whichever side of it a measurement and its theory have fallen.
    const double nudged = digits <= 4 ? (1 + 3e-7) * value : value;
    const double size = std::abs(value);
    std::string number = size <= noise                                ? "0"
                         : size >= std::pow(10, digits) && size < 1e7 ? fmt::format("{:.0f}", value)
                                                                      : fmt::format("{:.{}g}", nudged, digits);
    return unit.empty() ? number : fmt::format("{}{}{}", number, unit == "°" ? "" : " ", unit);
}

std::string triple(const Vec3& value, std::string_view unit) {
    return fmt::format("({}, {}, {}) {}", quantity(value.x), quantity(value.y), quantity(value.z), unit);
}

void field_label(const char* name, const char* unit) {
    ImGui::Dummy(to_imgui({std::floor(std::min(label_share * room().x, widest_label)), row_height}));
    draw_label(item_rect(), visible(name), unit);
    ImGui::SameLine(0, 4);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool number_box(const char* name, double& value, const NumberFormat& format, double width) {
    return draw_number_box({name, width, take_details()}, value, format);
}

bool number_field(const char* name, double& value, const NumberFormat& format) {
    field_label(name);
    return number_box(name, value, format, room().x);
}

bool integer_field(const char* name, int& value, int min, int max) {
    double number = value;
    number_field(name, number, {"", 0.1, static_cast<double>(min), static_cast<double>(max)});
    const auto rounded = static_cast<int>(std::lround(number));
    return std::exchange(value, rounded) != rounded;
}

bool vector_field(const char* name, Vec3& value, const NumberFormat& format) {
    const double line = room().x, box = vector_box_width();
    ImGui::BeginGroup();
    ImGui::Dummy(to_imgui({line - 3 * (box + vector_gap), row_height}));
    draw_label(item_rect(), visible(name), format.unit);
    NumberFormat bare = format;
    bare.unit = "";
    const FieldDetails details = take_details();
    glm::bvec3 changed{false};
    for (int axis = 0; axis < 3; ++axis) {
        ImGui::SameLine(0, vector_gap);
        const std::string box_name = fmt::format("{} {}", name, "xyz"[axis]);
        changed[axis] = draw_number_box({box_name.c_str(), box, details, axis}, value[axis], bare);
    }
    ImGui::EndGroup();
    state().edited_axes = changed;
    return any(changed);
}

void vector_note(const char* name, const Vec3& value) {
    const double box = vector_box_width();
    ImGui::Dummy(to_imgui({room().x, 12}));
    mark(fmt::format("{}: {}", name, trim(triple(value, {}))));
    const Rect row = item_rect();
    const auto write = [&](double x, std::string_view text) {
        draw_text(*ImGui::GetWindowDrawList(), {x, row.centre().y - 1}, {0, 0.5}, text, colour::muted, Font::small);
    };
    write(row.min.x + 8, name);
    for (int axis = 0; axis < 3; ++axis)
        write(row.max.x - box - (2 - axis) * (box + vector_gap) + 8, fitted_number(value[axis], box - 13));
}

bool slider_field(const char* name, double& value, double min, double max, const char* unit) {
    constexpr double knob = 6;
    const double box = 62 + text_size(unit, Font::small).x, step = state().details.step;
    if (!visible(name).empty())
        field_label(name);
    const Area area(fmt::format("{} slider", name).c_str(), {room().x - box - 4, row_height});
    const double left = area.rect.min.x + knob, span = area.rect.size().x - 2 * knob, y = area.rect.centre().y;
    const double before = value;
    if (area.active && max > min) {
        const double tidy = std::pow(10, 2 - std::floor(std::log10(max - min)));
        const double slid = min + (max - min) * (ImGui::GetIO().MousePos.x - left) / span;
        const double stepped = step > 0 ? min + step * std::round((slid - min) / step) : std::round(slid * tidy) / tidy;
        value = std::clamp(*parse_number(fmt::format("{:.14g}", stepped)), min, max);
    }
    const double x = left + (max > min ? span * std::clamp((value - min) / (max - min), 0.0, 1.0) : 0);
    fill(area.list, {{left, y - 2}, {left + span, y + 2}}, colour::hovered, 2);
    fill(area.list, {{left, y - 2}, {x, y + 2}}, colour::accent, 2);
    area.list.AddCircleFilled(to_imgui({x, y}), area.hovered ? knob + 1 : knob, ImGui::GetColorU32(colour::text));
    ImGui::SameLine(0, 4);
    return number_box(name, value, {unit, max > min ? (max - min) / 200 : 0.01}, box) || value != before;
}

bool text_field(const char* name, std::string& value) {
    if (!visible(name).empty())
        field_label(name);
    return text_box(name, value, false);
}

bool wide_text_field(const char* name, std::string& value) {
    ImGui::Dummy(to_imgui({room().x, 16}));
    draw_label(item_rect(), visible(name), {});
    return text_box(name, value, true);
}

bool switch_field(const char* name, bool& value) {
    const Area area(name, {room().x, row_height - 2});
    value = value != area.clicked;
    Rect row = area.rect;
    const Vec2 centre = row.take_right(30).centre();
    draw_label(row, visible(name), {});
    fill(area.list, {centre - Vec2{15, 8}, centre + Vec2{15, 8}}, value ? colour::accent : colour::hovered, 8);
    area.list.AddCircleFilled(to_imgui(centre + Vec2{value ? 7 : -7, 0}), 6,
                              ImGui::GetColorU32(value || area.hovered ? IM_COL32_WHITE : colour::muted));
    return area.clicked;
}

bool choice_box(const char* name, int& chosen, const std::vector<std::string>& options, double width,
                const char* otherwise) {
    const auto count = static_cast<int>(options.size());
    const Area area(name, {width, row_height});
    fill(area.list, area.rect, area.hovered ? colour::hovered : colour::field);
    draw_text(area.list, {area.rect.min.x + 8, area.rect.centre().y}, {0, 0.5},
              elided(chosen >= 0 && chosen < count ? options[chosen] : otherwise, width - 32));
    draw_icon(area.list, icon::chevron_down, {area.rect.max.x - 13, area.rect.centre().y}, 14, colour::muted);
    if (area.clicked)
        ImGui::OpenPopup(name);
    if (!ImGui::IsPopupOpen(name))
        return false;

    const Vec2 screen = from_imgui(ImGui::GetIO().DisplaySize);
    const Vec2 size{std::max(width, 170.0), 26 * std::clamp(count, 1, most_choices_shown) + 8};
    const bool searched = count > 2 * most_choices_shown;
    const double top = area.rect.max.y + 2 + size.y < screen.y ? area.rect.max.y + 2 : area.rect.min.y - 2 - size.y;
    ImGui::SetNextWindowPos(to_imgui({std::min(area.rect.min.x, screen.x - size.x - 4), std::max(top, 0.0)}));
    ImGui::SetNextWindowSize(to_imgui(size));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {6, 6});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 4});
    const int before = chosen;
    if (ImGui::BeginPopup(name)) {
        if (const auto picked =
                searched ? search_choices(options, chosen) : list_choices(options, all_matching(options, {}), chosen)) {
            chosen = *picked;
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
    ImGui::PopStyleVar(2);
    return chosen != before;
}

bool choice_field(const char* name, int& chosen, const std::vector<std::string>& options, const char* otherwise) {
    field_label(name);
    return choice_box(name, chosen, options, room().x, otherwise);
}

bool colour_field(const char* name, Vec3& value) {
    field_label(name);
    const Area area(name, {room().x, row_height});
    float channels[3] = {static_cast<float>(value.r), static_cast<float>(value.g), static_cast<float>(value.b)};
    fill(area.list, area.rect, area.hovered ? colour::hovered : colour::field);
    fill(area.list, {area.rect.min + 5.0, area.rect.max - 5.0}, ImColor(channels[0], channels[1], channels[2]), 3);
    if (area.clicked)
        ImGui::OpenPopup(name);
    if (!ImGui::BeginPopup(name))
        return false;
    ImGui::SetNextItemWidth(200);
    const bool changed = ImGui::ColorPicker3("##picker", channels,
                                             ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex |
                                                 ImGuiColorEditFlags_NoSmallPreview);
    mark("Colour picker");
    ImGui::EndPopup();
    if (changed)
        value = glm::round(255.0 * Vec3{channels[0], channels[1], channels[2]}) / 255.0;
    return changed;
}

void value_row(const char* name, std::string_view value) {
    ImGui::Dummy(to_imgui({room().x, 20}));
    mark(name);
    Rect row = item_rect();
    const std::string shown = elided(value, row.size().x - std::min(text_size(visible(name)).x + 8, row.size().x / 2));
    const Rect right = row.take_right(text_size(shown).x);
    draw_label(row, visible(name), {});
    draw_text(*ImGui::GetWindowDrawList(), right.centre(), Vec2{0.5}, shown);
}

} // namespace carom::ui
