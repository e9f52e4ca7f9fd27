#include "ui/shell/main_window.h"
#include "ui/support/preferences.h"

#include <tightrope/core/version.h>

#include <QApplication>
#include <QCommandLineParser>

#include <clocale>
#include <cstdio>

int main(int argc, char** argv) {
    using namespace tightrope::ui;
    const QApplication application(argc, argv);
    // Qt adopts the user's locale, whose decimal comma would mislead the C libraries.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setApplicationName("tightrope");
    QApplication::setApplicationVersion(tightrope::version());
    QApplication::setDesktopFileName("tightrope");

    QCommandLineParser parser;
    parser.setApplicationDescription("A workbench for LP relaxations of factor graphs.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"theme", "Use light or dark colours this time.", "light|dark"});
    parser.addPositionalArgument("FILE", "A project, a model or a dataset to open.", "[FILE]");
    parser.process(application);
    const QString colours = parser.value("theme");
    if (parser.isSet("theme") && colours != "light" && colours != "dark") {
        std::fputs("tightrope-gui: --theme is light or dark\n", stderr);
        return 2;
    }
    applyTheme(colours == "light"  ? ThemeMode::Light
               : colours == "dark" ? ThemeMode::Dark
                                   : preferredTheme());

    MainWindow window;
    window.restoreGeometry(preferences().value("geometry").toByteArray());
    window.show();
    window.offerRecovery();
    for (const QString& path : parser.positionalArguments()) {
        window.openFile(path);
    }
    return QApplication::exec();
}
