#pragma once

#include "ui/pages/common/workspace.h"

namespace tightrope::ui {

/// Asks where, and writes the HTML report of a run or an experiment as it is by then. `figure`
/// decides an experiment's best setting.
void askToWriteReport(Workspace& workspace, ItemId item, const std::string& figure = "auto");

} // namespace tightrope::ui
