#pragma once

#include <tightrope/experiment/run/run_spec.h>

#include <functional>
#include <span>
#include <vector>

namespace tightrope {

/// One field of RunSpec as text. Flags, the form, sweeps and projects all go through these.
struct RunOption {
    enum class Kind { Choice, Integer, Number, Flag, Text, ChoiceOrFile };

    std::string name;  ///< As a flag, without the dashes: "lambda", "shuffle-labels".
    std::string label; ///< For a form: "Regularisation".
    std::string help;  ///< One sentence.
    Kind kind = Kind::Text;
    std::vector<std::string> choices; ///< Of a Choice, with "auto" first if it is allowed.
    bool advanced = false;            ///< A form may fold it away.
    /// Numbers round-trip exactly, a flag is "true" or "false", and a missing number is "auto".
    std::function<std::string(const RunSpec&)> get;
    /// Throws Error, naming the option, for a value that it cannot take.
    std::function<void(RunSpec&, std::string_view)> set;
};

std::span<const RunOption> runOptions();
/// Throws Error if there is none of that name.
const RunOption& findRunOption(std::string_view name);

/// What set() takes for a value as a user gives it. If that names a file, it is what the file says,
/// so that a run never needs the file again. Throws Error if the file is unsound.
std::string typedValue(const RunOption& option, std::string_view text);

/// The options that differ from the defaults, as pairs of name and value.
std::vector<std::pair<std::string, std::string>> changedOptions(const RunSpec& spec);

struct Settings;

/// The one place where options are parsed. Those still at "auto" get placeholders; see resolve().
Settings settingsOf(const RunSpec& spec);

} // namespace tightrope
