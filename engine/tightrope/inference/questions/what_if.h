#pragma once

#include <tightrope/inference/analysis.h>

/// What if: solving a model again after a small change, from what solving it before has shown.
namespace tightrope {

/// It never changes, so any number of threads and what-ifs can start from one.
struct WhatIfStart;

/// Call it when `analysis`, the answer for `problem`, is finished. It tightens the relaxation in
/// private, which can take seconds; if it is stopped, the start is only less useful.
std::shared_ptr<const WhatIfStart> prepareWhatIf(const Problem& problem,
                                                 const AnalysisOptions& options,
                                                 const Analysis& analysis,
                                                 const RunControl& control = {});

/// Whether a start helps with a problem: scores and evidence may differ, but not the scopes.
bool canStartFrom(const WhatIfStart& start, const Problem& problem);

/// analyse(), only sooner. The scores are the same; among tied answers it may choose another, which
/// is usually one nearer to the earlier answer.
Analysis whatIf(const Problem& problem, const AnalysisOptions& options, const WhatIfStart& start,
                const RunControl& control = {},
                const std::function<void(const Analysis&)>& onPartial = {});

} // namespace tightrope
