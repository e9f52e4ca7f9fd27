#pragma once

class QWidget;

namespace tightrope::ui {

/// The pages in resources/help, in one window that stays open beside the work.
void showHelp(QWidget* parent);
void showAbout(QWidget* parent);

} // namespace tightrope::ui
