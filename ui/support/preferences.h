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
/// The id of the item that was last on show in a project; -1 if that is not known.
qint64 lastShownItem(const QString& project);
void noteShownItem(const QString& project, qint64 item);
/// Where a file dialog should start.
QString recentFolder();

} // namespace tightrope::ui
