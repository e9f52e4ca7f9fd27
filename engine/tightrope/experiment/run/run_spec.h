#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tightrope {

struct Dataset;

/// Everything that decides a run's result, apart from its data. runOptions() describes each field.
/// "auto" and missing numbers are chosen from the data by resolve().
struct RunSpec {
    std::string structure = "auto"; ///< full, tree, none, chain, graph or parse.
    std::string scale = "auto";     ///< standard, unit or none.
    std::string trainer = "auto";   ///< bcfw, subgradient, max-all or max-random.
    std::string inference = "relaxed";
    std::optional<double> lambda;
    double gap = 0.01;
    std::optional<int> passes;
    std::string start = "zero"; ///< "random", or weights such as "1,1,1"; one number fills all.
    double randomScale = 1;     ///< The deviation of random weights: the start and the reference.

    std::string loss = "auto";          ///< product, additive or product-without-h.
    std::string proposals = "auto";     ///< |T|: a number, "beta" or "theorem".
    std::string distortion = "natural"; ///< Or "zero-one".
    std::string decoder = "auto";       ///< exact or approximate.
    std::string parts = "auto";         ///< A parser's: arcs or second-order.

    std::optional<int> examples; ///< Train on this many, drawn by the seed.
    double holdout = 0;          ///< The share held out when there is no test data.
    int folds = 0;               ///< Above 1: hold out fold number `fold`, counted from 0.
    int fold = 0;
    bool shuffleLabels = false;

    int checkpoints = 30; ///< At most this many, the last included.
    double delta = 0.05;
    std::uint64_t seed = 0;

    bool operator==(const RunSpec& other) const = default;
};

/// One field of RunSpec as text. Flags, the form, sweeps and projects all go through these.
struct RunOption {
    enum class Kind { Choice, Integer, Number, Flag, Text };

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

/// The options that differ from the defaults, as pairs of name and value.
std::vector<std::pair<std::string, std::string>> changedOptions(const RunSpec& spec);

/// Fills in what depends on the data. Throws Error if the options do not suit it or each other.
RunSpec resolve(RunSpec spec, const Dataset& data);
/// Whether the trainer is max-all or max-random.
bool trainsOnOutputs(const RunSpec& resolved);
/// Whether an option has any effect on a resolved spec's run, so that a form can hide the rest.
bool optionApplies(std::string_view name, const RunSpec& resolved, const Dataset& data);
/// Those of a Choice option's choices that suit this data.
std::vector<std::string> choicesFor(std::string_view name, const Dataset& data);

} // namespace tightrope
