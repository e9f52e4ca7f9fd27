#pragma once

#include "ui/pages/common/workspace.h"

namespace tightrope::ui {

/// Asks for projects that `tightrope run --shard` wrote, and takes their runs into this one.
void askToMergeShards(Workspace& workspace);

} // namespace tightrope::ui
