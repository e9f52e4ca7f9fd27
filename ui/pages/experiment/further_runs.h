#pragma once

#include "ui/pages/common/workspace.h"

/// Building on an experiment. Each asks in a dialog over `page`, makes one undoable step, and
/// starts the new runs.
namespace tightrope::ui {

/// A run that is training would store its record over the share of delta that extending gives it.
bool hasActiveRuns(Workspace& workspace, ItemId experiment);

void askToExtend(Workspace& workspace, ItemId experiment, QWidget* page);
void askToCopy(Workspace& workspace, ItemId experiment, QWidget* page);

} // namespace tightrope::ui
