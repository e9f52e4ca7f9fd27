#pragma once

#include "app/cli/context.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace tightrope::cli {

/// A command's arguments. It wraps CLI11 so that only one file pays to compile it.
class Arguments {
public:
    explicit Arguments(CLI::App& app) : app_(app) {}

    /// A name without dashes is a positional argument, and required unless `Value` is optional.
    /// `Value` is a string, int or double, an optional one, or a vector of strings
    /// (a repeatable option). `placeholder` stands for the value in the help.
    template <class Value>
    void add(const std::string& name, Value& value, const std::string& placeholder,
             const std::string& help);
    /// `Value` is a string or an optional one.
    template <class Value>
    void addChoice(const std::string& name, Value& value, const std::vector<std::string>& choices,
                   const std::string& help);
    void addFlag(const std::string& name, bool& value, const std::string& help);

private:
    CLI::App& app_;
};

/// One subcommand. It reports trouble by throwing Error.
class Command {
public:
    virtual ~Command() = default;
    virtual void declare(Arguments& arguments) = 0;
    virtual void run(Context& context) = 0;
};

struct CommandEntry {
    std::string name;
    std::string summary;
    std::string example;
    bool computes = true; ///< Whether it takes --seed, --threads and --time-limit.
    std::unique_ptr<Command> (*make)() = nullptr;
};

template <class Concrete>
CommandEntry describeCommand(CommandEntry entry) {
    entry.make = []() -> std::unique_ptr<Command> { return std::make_unique<Concrete>(); };
    return entry;
}

/// In the order of the help.
const std::vector<CommandEntry>& commands();

/// The names in one of the engine's catalogues, after any in `names`.
template <class Catalogue>
std::vector<std::string> namesIn(const Catalogue& catalogue, std::vector<std::string> names = {}) {
    for (const auto& entry : catalogue) {
        names.emplace_back(entry.name);
    }
    return names;
}

/// Parses the arguments, runs the command they name, and gives the exit status.
int runCommandLine(int argc, char** argv, const std::stop_token& interrupt);

} // namespace tightrope::cli
