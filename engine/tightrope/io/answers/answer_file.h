#pragma once

#include <tightrope/inference/questions/findings.h>

#include <filesystem>

namespace tightrope {

/// Writes what `tightrope solve --json` would print. Throws Error, saying what happened.
void writeAnswer(const std::filesystem::path& path, const FactorGraph& graph,
                 const AnalysisOptions& options, const Analysis& analysis,
                 const Findings& findings = {}, const RunControl& control = {});

} // namespace tightrope
