#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tightrope {

/// Everything that decides a run's result, apart from its data. The fields are the options of
/// `tightrope train`, as users and projects write them; "auto" and missing numbers are chosen from
/// the data. The engine works from the Settings that they are parsed into.
struct RunSpec {
    std::string structure = "auto"; ///< full, tree, none, chain, skip-chain, graph or parse.
    std::string scale = "auto";     ///< standard, standard-dense, unit or none.
    std::string trainer = "auto";   ///< bcfw, proximal, subgradient, max-all or max-random.
    std::string inference = "relaxed";
    /// uniform, balanced, or rules such as "on>off:3". typedValue() makes those of a file.
    std::string costs = "auto";
    std::string constraints = "auto"; ///< bio or none.
    std::optional<double> lambda;
    double gap = 0.01;
    std::optional<int> passes;
    std::string start = "zero"; ///< "random", or weights such as "1,1,1"; one number fills all.
    double randomScale = 1;     ///< The deviation of random weights: the start and the reference.

    std::string loss = "auto";          ///< product, additive or product-without-h.
    std::string proposals = "auto";     ///< A number, "beta" or "theorem".
    std::string distortion = "natural"; ///< Or "zero-one".
    std::string decoder = "auto";       ///< exact or approximate.
    std::string parts = "auto";         ///< A parser's: arcs or second-order.
    std::string noise = "normal";       ///< Of the Gibbs decoder: normal, laplace or gumbel.

    std::optional<int> examples; ///< Train on this many, drawn by the seed.
    double holdout = 0;          ///< The share held out when there is no test data.
    int folds = 0;               ///< Above 1: hold out fold number `fold`, counted from 0.
    int fold = 0;
    int partition = 0;     ///< Which of the ways to divide the data into folds.
    bool stratify = false; ///< Balance the labels over the folds, and keep copies together.
    bool shuffleLabels = false;

    /// Options to choose by cross-validation, such as "lambda; structure=full,none". Once they are
    /// chosen, the other fields hold the best values.
    std::string tune = "none";
    std::string tuneFor = "auto"; ///< The figure that decides.
    int tuneFolds = 5;

    int checkpoints = 30; ///< At most this many, the last included.
    double delta = 0.05;
    std::uint64_t seed = 0;

    bool operator==(const RunSpec& other) const = default;
};

} // namespace tightrope
