#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/word_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline parts {
namespace {

using Fields = std::vector<std::string_view>;
using Columns = std::array<std::size_t, 3>;

void split(std::string_view line, char separator, Fields& fields) {
    fields.clear();
    bool in_quotes = false;
    for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
        if (at < line.size()) {
            in_quotes ^= line[at] == '"';
            if (in_quotes || (line[at] != separator && !(separator == ' ' && line[at] == '\t')))
                continue;
        }
        std::string_view field = trim(line.substr(start, at - start));
        if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
            field = field.substr(1, field.size() - 2);
        // A run of blanks is one separator, but an empty cell between two commas keeps its place.
        if (!field.empty() || separator != ' ')
            fields.push_back(field);
        start = at + 1;
    }
    while (!fields.empty() && fields.back().empty())
        fields.pop_back();
}

/// Splits at semicolons, blanks or commas. The commas come last, since they may be decimal commas.
void split_line(std::string_view line, Fields& fields) {
    if (line.find(';') != line.npos)
        return split(line, ';', fields);
    split(line, ' ', fields);
    const auto has_separating_comma = [](std::string_view field) {
        return field.find(',') != field.npos && !parse_coordinate(field);
    };
    if (line.find(',') != line.npos &&
        (fields.size() < 3 || std::any_of(fields.begin(), fields.end(), has_separating_comma)))
        split(line, ',', fields);
}

/// A line that is even partly like a point counts as one, so that a damaged first point is not taken for a title.
bool looks_like_point(const Fields& fields) {
    const std::size_t numbers = std::count_if(fields.begin(), fields.end(), [](std::string_view field) {
        field.remove_prefix(std::min(field.find_first_not_of("+-."), field.size()));
        return field.find_first_of("0123456789") == 0 || is_gap(field);
    });
    return 2 * numbers > fields.size() || (numbers >= 3 && parse_coordinate(fields[0]));
}

/// The columns that a heading such as "id, X (mm), Y (mm), Z (mm)" gives to x, y and z.
std::optional<Columns> named_columns(Fields fields) {
    std::erase_if(fields, [](std::string_view field) { return field.find_first_of("([") == 0 || field == "//"; });
    Columns columns{};
    for (int axis = 0; axis < 3; ++axis) {
        const auto names_axis = [&](std::string_view field) {
            field.remove_prefix(std::min(field.find_first_not_of('/'), field.size()));
            return equal_ignoring_case(field.substr(0, field.find_first_of(" _([")), std::string_view{&"xyz"[axis], 1});
        };
        columns[axis] = std::find_if(fields.begin(), fields.end(), names_axis) - fields.begin();
        if (columns[axis] == fields.size())
            return std::nullopt;
    }
    return columns;
}

/// A spreadsheet's failed formula would otherwise pass for a comment, and its point be lost.
void refuse_error_cells(std::string_view content, WordReader& text) {
    for (std::size_t at = content.find('#'); at != content.npos; at = content.find('#', at + 1))
        for (const std::string_view cell : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"})
            if (content.substr(at).starts_with(cell)) {
                text.seek(at);
                text.unexpected(cell, "a number");
            }
}

struct Preamble {
    Columns columns{0, 1, 2};
    std::int64_t stated_count = 0;
};

/// Reads any titles, heading and count, and stops at the first point.
Preamble read_preamble(WordReader& text, const PartInput& input) {
    Preamble preamble;
    Fields fields;
    do {
        const std::size_t start = text.offset();
        split_line(text.rest_of_line(), fields);
        if (fields.size() == 1 && parse_integer(fields[0])) {
            preamble.stated_count = *parse_integer(fields[0]);
        } else if (looks_like_point(fields)) {
            text.seek(start);
            return preamble;
        } else {
            preamble.columns = named_columns(fields).value_or(preamble.columns);
        }
    } while (text.next_line());
    input.fail("there are no lines of x, y and z: this is not an XYZ point cloud");
}

} // namespace

PartModel read_xyz(PartInput& input) {
    const std::string content = decode_text(std::move(input.bytes));
    WordReader text{content, input.name};
    refuse_error_cells(content, text);
    const auto [columns, stated_count] = read_preamble(text, input);
    Part cloud;
    std::vector<Vec3>& points = cloud.mesh.vertices;
    std::size_t width = 1 + *std::max_element(columns.begin(), columns.end());
    Fields fields;
    bool commas_in_doubt = false;
    do {
        const std::string_view line = text.rest_of_line();
        split_line(line, fields);
        if (fields.empty() || line.starts_with("//"))
            continue;
        width = points.empty() ? std::max(width, fields.size()) : width;
        if (fields.size() != width)
            text.unexpected(line, counted(width, "value"));
        Vec3& point = points.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view field = fields[columns[axis]];
            point[axis] = text.number_or_gap(field);
            // Semicolons come with decimal commas, and a program that writes three decimals writes them always.
            commas_in_doubt |= line.find(';') == line.npos && (parse_integer(field) || line.find('"') != line.npos);
        }
        input.check_limit(points.size(), part_limits::vertices, "points");
    } while (text.next_line());

    if (commas_in_doubt)
        text.require_clear_commas();
    if (stated_count > static_cast<std::int64_t>(points.size()))
        text.fail(fmt::format("the file ends after {} of {} points: it is truncated", points.size(), stated_count));
    PartModel model;
    model.add(std::move(cloud));
    drop_unseen_points(model);
    return model;
}

} // namespace carom::inline parts
