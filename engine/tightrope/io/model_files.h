#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/model/cluster.h>
#include <tightrope/model/factor_graph.h>

#include <filesystem>

/// Readers throw Error with the file, the line and the cause; one that is told to stop throws it
/// too. Warnings are ready to show.
namespace tightrope {

struct LoadedModel {
    FactorGraph graph;
    std::string format; ///< Such as "uai".
    std::vector<std::string> warnings;
};

/// `encoding` is the file's character set, as iconv names it; empty for UTF-8.
LoadedModel readModel(const std::filesystem::path& path, const RunControl& control = {},
                      const std::string& encoding = {});

/// Clamps the variables that a UAI evidence file names, or leaves the graph as it was.
/// Returns the warnings.
std::vector<std::string> readEvidence(const std::filesystem::path& path, FactorGraph& graph,
                                      const RunControl& control = {},
                                      const std::string& encoding = {});

/// The evidence file that goes with a model by its name, such as "a.uai.evid", if there is one.
std::optional<std::filesystem::path> evidenceBeside(const std::filesystem::path& model);

/// The extension picks the format. Evidence is written as factors, and factors that are switched
/// off are left out. Refuses what the format cannot hold, and returns warnings about what it drops.
/// Only an LP file has a use for `clusters`, the tightening: they change no assignment's score.
std::vector<std::string> writeModel(const std::filesystem::path& path, const FactorGraph& graph,
                                    const RunControl& control = {},
                                    std::span<const Cluster> clusters = {});

struct LoadedSolution {
    Assignment assignment;
    std::vector<std::string> warnings;
};

/// An assignment of this model's variables, from UAI's MPE output or toulbar2's .sol.
LoadedSolution readSolution(const std::filesystem::path& path, const FactorGraph& graph,
                            const RunControl& control = {}, const std::string& encoding = {});
/// As toulbar2 does if the name ends in .sol, and otherwise as UAI's MPE output.
void writeSolution(const std::filesystem::path& path, std::span<const int> assignment);

} // namespace tightrope
