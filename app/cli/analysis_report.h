#pragma once

#include "app/cli/output.h"

#include <tightrope/inference/analysis.h>

namespace tightrope::cli {

void printAnalysis(const FactorGraph& graph, const Analysis& analysis);

/// Where the time went.
void printStages(const Analysis& analysis);

} // namespace tightrope::cli
