#pragma once

#include "tests/benchmarks/inference/peers.h"

#include <functional>

namespace tightrope::bench {

struct Entrant {
    std::string name;
    std::string family; ///< From the folder's corpus.tsv, if it has one.
    ModelFiles files;   ///< In a format that toulbar2 reads too.

    FactorGraph read() const;
};

/// The models in a folder, each with the evidence in the `.evid` file beside it. If the path is
/// empty, they are spin glasses and Potts grids, which are written to `scratch`.
std::vector<Entrant> entrantsIn(const std::filesystem::path& folder,
                                const std::filesystem::path& scratch);

std::string timeCell(const std::optional<Timing>& timing);
/// A peer that ran out of time makes its ratio a lower bound, and we an upper one.
std::string ratioCell(const std::optional<Timing>& peer, const Timing& own);
void printMean(const std::string& what, const std::vector<double>& ratios);

} // namespace tightrope::bench
