#pragma once

#include "ui/support/theme.h"

#include <QSettings>

namespace tightrope::ui {

/// The user's remembered choices.
QSettings preferences();

ThemeMode preferredTheme();
void setPreferredTheme(ThemeMode mode);

/// Newest first, and only those that still exist.
QStringList recentFiles();
void noteRecentFile(const QString& path);
/// Where a file dialog should start.
QString recentFolder();

} // namespace tightrope::ui
