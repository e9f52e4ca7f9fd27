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

Place lastPlace(const QString& project) {
    const QVariantList place = preferences().value("shown").toMap().value(project).toList();
    return {place.value(0, -1).toLongLong(), place.value(1).toInt(), place.value(2).toMap()};
}

void noteLastPlace(const QString& project, const Place& place) {
    QVariantMap shown = preferences().value("shown").toMap();
    const QStringList recent = preferences().value("recent").toStringList();
    shown.removeIf([&](QVariantMap::iterator entry) { return !recent.contains(entry.key()); });
    shown[project] = QVariantList{place.item, place.tab, place.view};
    preferences().setValue("shown", shown);
}

QString recentFolder() {
    const QStringList files = recentFiles();
    return files.isEmpty() ? QDir::currentPath() : QFileInfo(files[0]).path();
}

} // namespace tightrope::ui
