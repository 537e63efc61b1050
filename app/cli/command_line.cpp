#include "app/cli/command_line.h"

#include "app/cli/targets.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <carom/error.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include <climits>

namespace carom::inline cli {
namespace {

using Words = std::vector<std::string>;

/// Converts the words that were given for an option to the type of its variable.
struct Assign {
    const Option& option;
    const Words& words;

    [[noreturn]] void refuse(std::string_view expected) const {
        const std::string name = option.names.substr(option.names.rfind(',') + 1);
        throw CLI::ValidationError{fmt::format("{} must be {}, not {}", name, expected, cited(words.back()))};
    }
    void operator()(bool* flag) const {
        if (!CLI::detail::lexical_cast(words.back(), *flag))
            refuse("true or false");
    }
    void operator()(Words* list) const { *list = words; }
    void operator()(int* number) const {
        const std::optional<std::int64_t> parsed = parse_integer(trim(words.back()));
        if (!parsed || *parsed < INT_MIN || *parsed > INT_MAX)
            refuse("a whole number");
        *number = static_cast<int>(*parsed);
    }
    void operator()(double* number) const {
        const std::optional<double> parsed = parse_number(trim(words.back()));
        if (!parsed)
            refuse("a number such as 2.5");
        *number = *parsed;
    }
    void operator()(std::string* text) const {
        *text = option.choices.empty() ? words.back() : lowercase(words.back());
        if (!option.choices.empty() && std::count(option.choices.begin(), option.choices.end(), *text) == 0)
            refuse("one of " + CLI::detail::join(option.choices, ", "));
    }
    template <class Number>
    void operator()(std::optional<Number>* number) const {
        (*this)(&number->emplace());
    }
};

/// The variable that takes all the remaining positional arguments, if there is one.
Words* open_list(std::span<const Option> options) {
    for (const Option& option : options)
        if (Words* const* list = std::get_if<Words*>(&option.variable); list && !option.names.starts_with('-'))
            return *list;
    return nullptr;
}

void add_option(CLI::App& parser, const Option& option) {
    const auto assign = [&option](const Words& words) {
        std::visit(Assign{option, words}, option.variable);
        return true;
    };
    CLI::Option* added = parser.add_option(option.names, CLI::callback_t{assign}, option.help);
    added->required(option.required)->take_all();
    added->type_name(option.choices.empty() ? option.value_name : CLI::detail::join(option.choices, "|"));
    if (std::holds_alternative<bool*>(option.variable))
        added->expected(0);
    else if (open_list({&option, 1}))
        added->type_name("...");
}

std::string indented(const std::string& lines) {
    return "  " + CLI::detail::find_and_replace(std::string{trim(lines)}, "\n", "\n  ");
}

[[noreturn]] void refuse_option(const CLI::App& parser, const std::string& extra) {
    Words names;
    for (const CLI::Option* option : parser.get_options())
        if (!option->get_positional())
            names.push_back(option->get_name());
    const std::vector<std::string_view> known{names.begin(), names.end()};
    const std::string name = extra.substr(0, extra.find('='));
    throw CLI::ValidationError{
        fmt::format("unknown option {}; the nearest is {}", cited(name), nearest_word(name, known))};
}

/// Gives `list` the arguments that the parser had no place for. Its own lists would split a name such as "[a,b]".
void take_extras(const CLI::App& parser, Words* list) {
    bool options_ended = false;
    for (const std::string& extra : parser.remaining()) {
        if (!options_ended && extra == "--")
            options_ended = true;
        else if (!options_ended && extra.starts_with('-'))
            refuse_option(parser, extra);
        else if (list)
            list->push_back(extra);
        else
            throw CLI::ValidationError{"unexpected argument " + cited(extra)};
    }
}

/// Gives the help or the version if either was asked for, and otherwise nothing.
std::string parse(CLI::App& parser, std::span<const Option> options, Words arguments) {
    for (const Option& option : options)
        add_option(parser, option);
    parser.allow_extras();
    parser.get_formatter()->column_width(36);
    parser.get_formatter()->label("REQUIRED", "(required)");
    parser.get_formatter()->label("Positionals", "Arguments");
    std::reverse(arguments.begin(), arguments.end());
    try {
        try {
            parser.parse(arguments);
        } catch (const CLI::RequiredError&) {
            take_extras(parser, open_list(options)); // A misspelt option is the likelier cause.
            throw;
        }
        take_extras(parser, open_list(options));
        return {};
    } catch (const CLI::CallForHelp&) {
        return parser.help();
    } catch (const CLI::CallForVersion& version) {
        return std::string{version.what()} + '\n';
    } catch (const CLI::Error& error) {
        throw Error{fmt::format("{}\nSee '{} --help'.", error.what(), parser.get_name())};
    }
}

Request parse_subcommand(const Subcommand& subcommand, Words arguments) {
    CLI::App parser{subcommand.summary, "carom " + subcommand.name};
    parser.set_help_flag("-h,--help", "Show this help");
    parser.footer("Example:\n" + indented(subcommand.example));
    if (std::string text = parse(parser, subcommand.options, std::move(arguments)); !text.empty())
        return {.text = std::move(text)};
    const CLI::Option* format = parser.get_option_no_throw("--format");
    return {.subcommand = &subcommand, .targets = settle_targets(subcommand.options, format && !format->empty())};
}

void refuse_misspelt_subcommand(const std::string& word, std::span<const Subcommand> subcommands) {
    for (const Subcommand& subcommand : subcommands)
        if (edit_distance(word, subcommand.name) <= subcommand.name.size() / 3 && !path_exists(word))
            throw Error{fmt::format("unknown subcommand {}; did you mean '{}'?", cited(word), subcommand.name)};
}

Request parse_window(const Words& arguments, std::span<const Subcommand> subcommands) {
    Request request;
    const Option inputs{.names = "INPUTS",
                        .variable = &request.inputs,
                        .help = "A scene, a preset, part files or a folder of them, to open in the window"};
    CLI::App parser{"Carom: an exact physics sandbox and assembly checker", "carom"};
    parser.set_help_flag("-h,--help", "Show this help");
    parser.set_version_flag("--version", "carom " CAROM_VERSION, "Show the version");

    std::string footer = "Subcommands, which need no display (each has its own --help):\n";
    for (const Subcommand& subcommand : subcommands)
        footer += fmt::format("  {:10}{}\n", subcommand.name, subcommand.summary);
    parser.footer(footer + "\nExample:\n  carom\n  carom gearbox.step\n  carom simulate drop.toml --duration 5");
    request.text = parse(parser, {&inputs, 1}, arguments);
    return request;
}

} // namespace

Request parse_command_line(const Words& arguments, std::span<const Subcommand> subcommands) {
    if (!arguments.empty()) {
        for (const Subcommand& subcommand : subcommands)
            if (arguments.front() == subcommand.name)
                return parse_subcommand(subcommand, {arguments.begin() + 1, arguments.end()});
        refuse_misspelt_subcommand(arguments.front(), subcommands);
    }
    return parse_window(arguments, subcommands);
}

} // namespace carom::inline cli
