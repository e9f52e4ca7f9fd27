#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/run/run_focus.h"

namespace tightrope::ui {

/// The button whose menu writes a run's weights and its report.
QWidget* makeRunExports(RunFocus& focus, Workspace& workspace);

} // namespace tightrope::ui
