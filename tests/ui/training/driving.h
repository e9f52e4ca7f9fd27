#pragma once

#include "tests/support/test.h"
#include "ui/shell/main_window.h"

#include <QTemporaryDir>

/// Drives the pages for data and training as a user would.
namespace tightrope::test {

/// Generous, for loaded machines and sanitizers; a passing test never waits this long.
inline constexpr int patience = 120'000;

#define WAIT_FOR(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, tightrope::test::patience)

/// Waits for a visible widget of that name, or with no name of that type. Throws if none appears.
template <class Widget>
Widget& shown(QWidget& parent, const QString& name = {}) {
    Widget* found = nullptr;
    const auto appeared = [&] {
        for (Widget* each : parent.findChildren<Widget*>(name)) {
            found = found == nullptr && each->isVisible() ? each : found;
        }
        return found != nullptr;
    };
    if (!QTest::qWaitFor(appeared, patience)) {
        throw std::runtime_error("no widget appeared: " + name.toStdString());
    }
    return *found;
}

/// Waits until the button is enabled.
void press(QWidget& parent, const QString& name);
void typeInto(QWidget& field, const QString& text);
void chooseTab(QWidget& parent, const QString& tabs, const QString& title);
void openFromGallery(ui::MainWindow& window, const QString& title);
/// Answers the next file dialog, which may run an event loop of its own.
void answerFileDialog(const QString& path, const QString& filterPart = {});
void saveProject(ui::MainWindow& window, const QString& path);

void writeText(const QString& path, const QString& text);
QString readText(const QString& path);
/// A table whose last three columns are labels that depend on the features.
QString multiLabelCsv(int examples);

} // namespace tightrope::test
