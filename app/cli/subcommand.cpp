#include "app/cli/subcommand.h"

namespace carom {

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
            .value_name = "FILE"};
}

} // namespace carom
