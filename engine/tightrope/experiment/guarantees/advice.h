#pragma once

#include <tightrope/experiment/run/run_record.h>

/// What a report or a page says about a run besides its bounds.
namespace tightrope {

/// If the model's structure makes its relaxation tight on every input, a sentence that says so.
std::optional<std::string> tightByStructure(const RunRecord& record);

/// All the reports but those on a distance that the run's structure makes 0.
std::vector<BoundReport> boundsToShow(const RunRecord& record, std::vector<BoundReport> reports);

/// How a run without held-out data could be trained again for a held-out guarantee.
struct SetAside {
    int examples = 0;
    double share = 0;     ///< The option `holdout` that sets that many aside.
    double bestBound = 0; ///< The bound if their distance, or their error, is 0.

    /// With one checkpoint, so that the last weights have all of delta.
    RunSpec appliedTo(RunSpec spec) const;
};

/// Nothing if the run has held-out data, trains on only a part of its file, or has too few
/// examples.
std::optional<SetAside> offerToSetAside(const RunRecord& record);

} // namespace tightrope
