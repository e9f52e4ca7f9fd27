#pragma once

#include "app/cli/output.h"

#include <tightrope/inference/analysis.h>

namespace tightrope::cli {

Json analysisJson(const FactorGraph& graph, const AnalysisOptions& options,
                  const Analysis& analysis);
void printAnalysis(const FactorGraph& graph, const Analysis& analysis);

/// Writes a line on standard error every few seconds, so quick solves stay silent.
std::function<void(const Progress&)> progressPrinter();

} // namespace tightrope::cli
