#include "app/cli/subcommand.h"

#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

namespace carom::inline cli {

Option format_option(OutputOptions& output, std::vector<std::string> formats) {
    return {.names = "--format",
            .variable = &output.format,
            .help = "The form of the results, if the ending of -o does not say",
            .choices = std::move(formats)};
}

Option output_option(OutputOptions& output) {
    return {.names = "-o,--output",
            .variable = &output.path,
            .help = "Write the results to this file, not to standard output",
            .value_name = "FILE",
            .writes = "--format"};
}

Option save_option(std::string& path, std::string help) {
    return {.names = "--save", .variable = &path, .help = std::move(help), .value_name = "SCENE", .writes = "toml"};
}

Vec3 parse_vector(std::string_view option, const std::string& text) {
    std::vector<std::string_view> items = split_at(text, ", ");
    std::erase(items, "");
    Vec3 vector{0};
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<double> number = items.size() == 3 ? parse_number(items[axis]) : std::nullopt;
        if (!number)
            throw Error{fmt::format("{} takes three numbers, such as 1,1,0, not {}", option, cited(text))};
        vector[axis] = *number;
    }
    return vector;
}

} // namespace carom::inline cli
