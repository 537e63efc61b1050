#pragma once

#include <carom/math.h>
#include <carom/progress.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace carom::inline cli {

enum class ExitStatus {
    done = 0,
    check_failed = 1, ///< --check was given and found something.
    bad_input = 2,    ///< Also what a thrown Error gives.
    interrupted = 130 ///< What a thrown Cancelled gives.
};

/// One option or positional argument, and the variable that receives it.
struct Option {
    /// "--duration" or "-o,--output" for an option, "SCENE" for a positional argument.
    std::string names;
    /// A bool is a flag. A vector takes one value each time its option is repeated, or all the remaining positional
    /// arguments. Doubles are always finite. What the variable holds beforehand is the default.
    std::variant<bool*, int*, double*, std::string*, std::optional<int>*, std::optional<double>*,
                 std::vector<std::string>*>
        variable;
    std::string help;
    std::string value_name;           ///< Such as "SECONDS".
    std::vector<std::string> choices; ///< For a string: all it may be. They are matched in any letter case.
    bool required = false;
    /// For a string that names a file to write: its formats, such as "png gif", or "--format" if that option chooses.
    std::string writes;
};

/// What a running subcommand has of the terminal, besides its output.
class Console {
public:
    /// Shown on standard error when that is a terminal. After Ctrl-C, its report() throws Cancelled.
    virtual Progress& progress() = 0;
    /// Writes "carom: warning: ..." to standard error.
    virtual void warn(std::string_view message) = 0;

protected:
    ~Console() = default;
};

/// A subcommand. The variables of its options must live as long as `run`, which is simplest like this:
///     auto settings = std::make_shared<Settings>();
///     return {.name = "inspect", ..., .options = {{.names = "FILES", .variable = &settings->files, ...}},
///             .run = [settings](Console& console) { return inspect(*settings, console); }};
struct Subcommand {
    std::string name;
    std::string summary; ///< One line.
    std::string example; ///< Whole command lines, one to a line.
    std::vector<Option> options;
    std::function<ExitStatus(Console&)> run;
};

/// Where results go and in what form. Open `path` with OutputFile before long work, so that a bad one fails at once.
struct OutputOptions {
    std::string format = "text";
    std::string path; ///< Empty for standard output.
};

/// --format, as one of `formats`. When it is not given, a file named for one of them, such as out.json, chooses.
Option format_option(OutputOptions& output, std::vector<std::string> formats = {"text", "json", "csv"});
/// -o FILE
Option output_option(OutputOptions& output);

/// --save SCENE
Option save_option(std::string& path, std::string help);

/// The value of an option such as --eye 4,3,6. Throws Error.
Vec3 parse_vector(std::string_view option, const std::string& text);

} // namespace carom::inline cli
