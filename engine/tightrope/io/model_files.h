#pragma once

#include <tightrope/core/run_control.h>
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

/// The extension picks the format. Evidence is written as factors. Refuses scores that the format
/// cannot hold, and returns warnings about names that it drops.
std::vector<std::string> writeModel(const std::filesystem::path& path, const FactorGraph& graph,
                                    const RunControl& control = {});

} // namespace tightrope
