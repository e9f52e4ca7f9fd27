#include "ui/support/preferences.h"

#include <QDir>
#include <QStandardPaths>

#include <algorithm>

namespace tightrope::ui {

QSettings preferences() {
    return {QStandardPaths::writableLocation(QStandardPaths::AppConfigLocation) + "/window.ini",
            QSettings::IniFormat};
}

ThemeMode preferredTheme() {
    return static_cast<ThemeMode>(std::clamp(preferences().value("theme").toInt(), 0, 2));
}

void setPreferredTheme(ThemeMode mode) {
    preferences().setValue("theme", static_cast<int>(mode));
    applyTheme(mode);
}

QStringList recentFiles() {
    QStringList files = preferences().value("recent").toStringList();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files;
}

void noteRecentFile(const QString& path) {
    const QString absolute = QFileInfo(path).absoluteFilePath();
    QStringList files = recentFiles();
    files.removeAll(absolute);
    files.prepend(absolute);
    preferences().setValue("recent", files.mid(0, 8));
}

QString recentFolder() {
    const QStringList files = recentFiles();
    return files.isEmpty() ? QDir::currentPath() : QFileInfo(files[0]).path();
}

} // namespace tightrope::ui
