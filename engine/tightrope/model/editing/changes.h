#pragma once

#include <tightrope/model/editing/graph_edits.h>

namespace tightrope {

/// The variables of `after` that `before` lacks or has in another form; if there are none, such
/// factors. A variable stands for its own table, and for a factor over it that is gone.
Selection changedPart(const FactorGraph& before, const FactorGraph& after);

} // namespace tightrope
