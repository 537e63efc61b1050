#pragma once

// Rows of a form: a label on the left, a value on the right. Each returns true when the user has changed the value.
// Pass the present value every frame: what is being typed is kept until Enter, Tab or a click elsewhere commits it.

#include <carom/math.h>

#include <string>
#include <vector>

namespace carom::ui {

struct NumberFormat {
    const char* unit = "";
    double drag_step = 0.01; ///< The change for each point that the pointer is dragged.
    double min = -infinity;
    double max = infinity;
};

/// Starts a row: draws the label, and sizes the next ImGui item to fill the rest.
void field_label(const char* name, const char* unit = "");

/// Click to type a number or a formula, drag to slide.
bool number_field(const char* name, double& value, const NumberFormat& format = {});
bool integer_field(const char* name, int& value, int min, int max);
/// Its boxes are called "<name> x", "<name> y" and "<name> z".
bool vector_field(const char* name, Vec3& value, const NumberFormat& format = {});
/// A line of small figures under a vector_field's boxes, called "<name>: (x, y, z)".
void vector_note(const char* name, const Vec3& value);
bool slider_field(const char* name, double& value, double min, double max, const char* unit = "");
bool text_field(const char* name, std::string& value);
/// For long text: the label is on a line of its own, and the text wraps unless it is being typed.
bool wide_text_field(const char* name, std::string& value);
bool switch_field(const char* name, bool& value);
/// `chosen` may be -1, which shows `otherwise`.
bool choice_field(const char* name, int& chosen, const std::vector<std::string>& options, const char* otherwise = "");
/// sRGB from 0 to 1.
bool colour_field(const char* name, Vec3& value);
/// A value that cannot be changed.
void value_row(const char* name, std::string_view value);

/// The box of number_field without its label, for toolbars and tables.
bool number_box(const char* name, double& value, const NumberFormat& format, double width);
/// The same for choice_field.
bool choice_box(const char* name, int& chosen, const std::vector<std::string>& options, double width,
                const char* otherwise = "");

inline constexpr double rounding_noise = 1e-9;

/// A number to `digits` significant digits, with its unit. One within `noise` of zero is zero, and NaN is a dash.
std::string quantity(double value, std::string_view unit = {}, int digits = 4, double noise = rounding_noise);
/// "(0, 3, 0) m".
std::string triple(const Vec3& value, std::string_view unit);

} // namespace carom::ui
