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
/// What was last on show in a project.
struct Place {
    qint64 item = -1; ///< -1 if that is not known.
    int tab = 0;
    QVariantMap view; ///< A model's zoom, centre and selection.
};
Place lastPlace(const QString& project);
void noteLastPlace(const QString& project, const Place& place);
/// Where a file dialog should start.
QString recentFolder();

} // namespace tightrope::ui
