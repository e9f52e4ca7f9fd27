#pragma once

#include <tightrope/inference/questions/findings.h>
#include <tightrope/io/answers/json.h>

namespace tightrope {

/// What `tightrope solve --json` prints, less the warnings.
Json answerJson(const FactorGraph& graph, const AnalysisOptions& options, const Analysis& analysis,
                const Findings& findings = {});

} // namespace tightrope
