#include "app/cli/command.h"

#include <tightrope/core/error.h>
#include <tightrope/core/version.h>
#include <tightrope/core/words.h>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace tightrope::cli {
namespace {

constexpr int badInput = 2;
constexpr int failure = 1;

template <class Value>
constexpr bool isOptional = requires(Value value) { value.has_value(); };

/// CLI11 would take "nan", wrap a negative seed round, and read a job array's "010" as octal.
template <class Number>
CLI::Validator plainNumber(std::optional<Number> least = {}) {
    return {[least](std::string& text) {
                const std::optional<Number> number = parseFinite<Number>(text);
                if (!number || number < least) {
                    return fmt::format("'{}' is not a {} number{}", text,
                                       std::is_integral_v<Number> ? "whole" : "finite",
                                       least ? fmt::format(" of at least {}", *least) : "");
                }
                text = fmt::to_string(*number);
                return std::string();
            },
            ""};
}

struct CommonOptions {
    Context context;
    std::optional<double> timeLimit;

    void declare(CLI::App& app, bool computes) {
        app.add_flag("--json", context.json, "Print one JSON object in place of the table");
        if (!computes) {
            return;
        }
        app.add_option("--seed", context.seed, "Seed for everything random")
            ->type_name("N")
            ->transform(plainNumber<std::uint64_t>(0));
        app.add_option("--threads", context.control.threads, "Threads to use; all cores by default")
            ->type_name("N")
            ->transform(plainNumber<int>(1));
        app.add_option("--time-limit", timeLimit,
                       "Stop after this long, with the best result so far")
            ->type_name("SECONDS")
            ->transform(plainNumber<double>(0));
    }
};

/// A script's empty variable leaves `--out=` or `--out`, and CLI11 would take the next flag as the
/// name.
void requireValues(const CLI::App& command, std::span<char*> words) {
    const auto optionOf = [&](std::string_view word) {
        return word.starts_with("--")
                   ? command.get_option_no_throw(std::string(takeUntil(word, '=')))
                   : nullptr;
    };
    for (std::size_t at = 0; at < words.size() && std::string_view(words[at]) != "--"; ++at) {
        const std::string_view word = words[at];
        const CLI::Option* option = optionOf(word);
        if (option == nullptr || option->get_items_expected_max() == 0) {
            continue;
        }
        const std::size_t equals = word.find('=');
        if (equals == std::string_view::npos
                ? at + 1 == words.size() || optionOf(words[at + 1]) != nullptr
                : equals + 1 == word.size()) {
            throw Error(fmt::format("{} needs a value, and has none", option->get_name()));
        }
    }
}

int dispatch(int argc, char** argv, const std::stop_token& interrupt) {
    CommonOptions common;
    CLI::App app("Can I trust my LP relaxation, and can I prove it?", "tightrope");
    app.set_version_flag("--version", version());
    app.require_subcommand(1);
    app.footer("Run 'tightrope COMMAND --help' for a command's options and an example.");
    std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> declared;
    for (const CommandEntry& entry : commands()) {
        CLI::App* subcommand = app.add_subcommand(entry.name, entry.summary);
        subcommand->footer("Example:\n  " + entry.example);
        Arguments arguments(*subcommand);
        declared.emplace_back(subcommand, entry.make()).second->declare(arguments);
        common.declare(*subcommand, entry.computes);
    }
    if (argc > 1 && argv[1][0] != '-' &&
        std::ranges::count(commands(), argv[1], &CommandEntry::name) == 0) {
        throw Error(fmt::format("there is no command '{}'; choose from {}", argv[1],
                                fmt::join(namesIn(commands()), ", ")));
    }
    for (const auto& [subcommand, command] : declared) {
        if (argc > 1 && subcommand->get_name() == argv[1]) {
            requireValues(*subcommand, {argv + 2, argv + argc});
        }
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw Error(fmt::format("{}; --help shows the usage", error.what()));
    }
    common.context.control.stop = interrupt;
    common.context.control.onProgress = progressPrinter();
    if (common.timeLimit) {
        common.context.control = common.context.control.within(*common.timeLimit);
    }
    for (const auto& [subcommand, command] : declared) {
        if (subcommand->parsed()) {
            command->run(common.context);
        }
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw Error("could not write to standard output", Error::Kind::Failure);
    }
    return 0;
}

} // namespace

template <class Value>
void Arguments::add(const std::string& name, Value& value, const std::string& placeholder,
                    const std::string& help) {
    CLI::Option* option = app_.add_option(name, value, help)->type_name(placeholder);
    if (!name.starts_with('-')) {
        option->required(!isOptional<Value>)->type_name("");
    } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
        option->allow_extra_args(false);
    } else if constexpr (!isOptional<Value>) {
        option->capture_default_str();
    }
    if constexpr (std::is_same_v<Value, std::optional<std::string>>) {
        // CLI11 would take an empty value for none, so `--out ""` would save nothing.
        option->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
    } else if constexpr (std::is_same_v<Value, double> ||
                         std::is_same_v<Value, std::optional<double>>) {
        option->transform(plainNumber<double>());
    } else if constexpr (std::is_same_v<Value, int> || std::is_same_v<Value, std::optional<int>>) {
        option->transform(plainNumber<int>());
    }
}

template <class Value>
void Arguments::addChoice(const std::string& name, Value& value,
                          const std::vector<std::string>& choices, const std::string& help) {
    add(name, value, "NAME", fmt::format("{}: {}", help, fmt::join(choices, ", ")));
    app_.get_option(name)->check(CLI::IsMember(choices).description(""));
}

void Arguments::addFlag(const std::string& name, bool& value, const std::string& help) {
    app_.add_flag(name, value, help);
}

using Text = const std::string&;
using Choices = const std::vector<std::string>&;
template void Arguments::add(Text, std::string&, Text, Text);
template void Arguments::add(Text, int&, Text, Text);
template void Arguments::add(Text, double&, Text, Text);
template void Arguments::add(Text, std::optional<std::string>&, Text, Text);
template void Arguments::add(Text, std::optional<int>&, Text, Text);
template void Arguments::add(Text, std::optional<double>&, Text, Text);
template void Arguments::add(Text, std::vector<std::string>&, Text, Text);
template void Arguments::addChoice(Text, std::string&, Choices, Text);
template void Arguments::addChoice(Text, std::optional<std::string>&, Choices, Text);

int runCommandLine(int argc, char** argv, const std::stop_token& interrupt) {
    try {
        return dispatch(argc, argv, interrupt);
    } catch (const Error& error) {
        printError(error.what());
        return error.kind() == Error::Kind::BadInput ? badInput : failure;
    } catch (const std::bad_alloc&) {
        printError("out of memory");
    } catch (const std::exception& error) {
        printError(error.what());
    }
    return failure;
}

} // namespace tightrope::cli
