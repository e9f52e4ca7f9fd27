#pragma once

class QTabWidget;

namespace tightrope::ui {

class RunFocus;

/// Adds the tabs that picture a run of max-all or max-random.
void addOutputTabs(QTabWidget& tabs, RunFocus& focus);

} // namespace tightrope::ui
