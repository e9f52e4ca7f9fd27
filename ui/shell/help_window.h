#pragma once

class QWidget;

namespace tightrope::ui {

/// The pages in resources/help and the list of shortcuts, in a window that stays open.
void showHelp(QWidget* parent);
void showAbout(QWidget* parent);

} // namespace tightrope::ui
