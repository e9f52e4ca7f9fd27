#pragma once

#include "ui/pages/run/panels/run_panel.h"

namespace tightrope::ui {

/// One of the four tabs that picture a run of max-all or max-random.
RunPanel* makeOutputPanel(RunTab tab, RunFocus& focus);

} // namespace tightrope::ui
