#pragma once

#include <tightrope/experiment/run/train.h>

namespace tightrope {

/// Chooses the record's tuned options on its training examples alone, and puts the best values in
/// its spec. The record keeps the trials, so after a stop, for which this returns false, it carries
/// on to the same result. Throws Error as train() does.
bool tune(RunRecord& record, const RunData& data, const RunControl& control, const RunHooks& hooks);

} // namespace tightrope
