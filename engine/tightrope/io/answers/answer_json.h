#pragma once

#include <tightrope/inference/questions/findings.h>
#include <tightrope/io/answers/json.h>

namespace tightrope {

/// Whether to give the relaxed marginals and the exact and rounded assignments.
enum class Solutions { Included, LeftOut };

/// What `tightrope solve --json` prints, less the warnings.
Json answerJson(const FactorGraph& graph, const AnalysisOptions& options, const Analysis& analysis,
                const Findings& findings = {}, Solutions solutions = Solutions::Included);

} // namespace tightrope
