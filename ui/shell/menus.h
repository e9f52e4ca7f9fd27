#pragma once

namespace tightrope::ui {

class MainWindow;

/// Builds the menu bar, and keeps the current page's own actions in it.
void addMenus(MainWindow& window);

} // namespace tightrope::ui
