#include "scenes/io/text.h"
#include "scenes/parts/formats/word_reader.h"
#include "scenes/parts/limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom {
namespace {

using Fields = std::vector<std::string_view>;

void split(std::string_view line, std::string_view separators, Fields& fields) {
    fields.clear();
    // Runs of blanks are one separator, but an empty cell between two commas keeps its place.
    const bool by_blanks = separators.starts_with(' ');
    for (std::size_t start = 0; start <= line.size();) {
        const std::size_t end = std::min(line.find_first_of(separators, start), line.size());
        std::string_view field = trim(line.substr(start, end - start));
        if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
            field = field.substr(1, field.size() - 2);
        if (!field.empty() || !by_blanks)
            fields.push_back(field);
        start = end + 1;
    }
    while (!fields.empty() && fields.back().empty())
        fields.pop_back();
}

/// Splits at semicolons, blanks or commas. The commas come last, since they may be decimal commas.
void split_line(std::string_view line, Fields& fields) {
    if (line.find(';') != line.npos)
        return split(line, ";", fields);
    split(line, " \t", fields);
    const auto has_separating_comma = [](std::string_view field) {
        return field.find(',') != field.npos && !parse_coordinate(field);
    };
    if (line.find(',') != line.npos &&
        (fields.size() < 3 || std::any_of(fields.begin(), fields.end(), has_separating_comma)))
        split(line, ",", fields);
}

/// The columns that a heading such as "id, X (mm), Y (mm), Z (mm)" gives to x, y and z.
std::optional<std::array<std::size_t, 3>> named_columns(const Fields& fields) {
    std::array<std::size_t, 3> columns{};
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

} // namespace

PartModel read_xyz(PartInput& input) {
    const std::string content = decode_text(std::move(input.bytes));
    WordReader text{content, input.name};
    Part cloud;
    std::vector<Vec3>& points = cloud.mesh.vertices;
    std::array<std::size_t, 3> columns{0, 1, 2};
    std::optional<std::int64_t> stated_count;
    std::size_t width = 0;
    Fields fields;
    do {
        const std::string_view line = text.rest_of_line();
        split_line(line, fields);
        if (fields.empty() || (line.starts_with("//") && !points.empty()))
            continue;
        if (points.empty()) {
            // Before the points there may be titles, a heading and a count.
            const auto is_number = [](std::string_view field) {
                return parse_coordinate(field) || equal_ignoring_case(field, "nan");
            };
            if (fields.size() == 1 && parse_integer(fields[0])) {
                stated_count = parse_integer(fields[0]);
                continue;
            }
            if (2 * static_cast<std::size_t>(std::count_if(fields.begin(), fields.end(), is_number)) <= fields.size()) {
                std::erase_if(fields,
                              [](std::string_view f) { return f.starts_with('(') || f.starts_with('[') || f == "//"; });
                columns = named_columns(fields).value_or(columns);
                continue;
            }
            width = std::max(fields.size(), 1 + *std::max_element(columns.begin(), columns.end()));
        }
        if (fields.size() != width)
            text.unexpected(line, counted(width, "value"));
        points.push_back(
            Vec3{text.number(fields[columns[0]]), text.number(fields[columns[1]]), text.number(fields[columns[2]])});
        input.check_limit(points.size(), part_limits::vertices, "points");
    } while (text.next_line());

    if (points.empty())
        input.fail("there are no lines of x, y and z: this is not an XYZ point cloud");
    if (stated_count && *stated_count > static_cast<std::int64_t>(points.size()))
        text.fail(fmt::format("the file ends after {} of {} points: it is truncated", points.size(), *stated_count));
    PartModel model;
    model.add(std::move(cloud));
    return model;
}

} // namespace carom
