#pragma once

#include <tightrope/inference/questions/findings.h>

namespace tightrope::cli {

void printFindings(const FactorGraph& graph, const Analysis& analysis, const Findings& findings);

} // namespace tightrope::cli
