#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/structured/dataset.h>

namespace tightrope {

struct SyntheticOptions {
    std::optional<int> examples; ///< For training; the test set has as many again.
    std::uint64_t seed = 0;
    std::shared_ptr<const FactorGraph> graph; ///< What "drawn-graph" samples from.
    /// Another number gives other examples from the same distribution, which the seed may shape.
    std::uint64_t sample = 0;
};

struct SyntheticKind {
    /// planted-clique, segmentation, multi-label, drawn-graph, trees, dags or sets.
    std::string_view name;
    std::string_view description;
    int defaultExamples;
    /// What the numbers in "NAME:A:B" mean, such as "NODES:PARENTS"; empty if it takes none.
    std::string_view sizes;
};

std::span<const SyntheticKind> syntheticKinds();

/// `name` is a kind, optionally with sizes as in "trees:50" or "sets:30:5", and without the
/// "synthetic:" prefix. The first examples do not depend on how many are asked for.
/// In "segmentation", node columns 0 to 2 are a pixel's red, green and blue, in [0, 1].
/// Throws Error for an unknown name or a size out of range, and if stopped.
RunData generateData(std::string_view name, const SyntheticOptions& options = {},
                     const RunControl& control = {});

/// Whether "NAME" or "NAME:SIZES" generates trees, DAGs or sets, which are not factor graphs.
bool generatesOutputs(std::string_view name);

} // namespace tightrope
