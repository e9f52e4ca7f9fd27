#include "ui/pages/model/model_figure.h"
#include "ui/shell/main_window.h"
#include "ui/support/labels.h"
#include "ui/support/preferences.h"

#include <tightrope/core/error.h>
#include <tightrope/core/version.h>

#include <QApplication>
#include <QCommandLineParser>

#include <clocale>
#include <cmath>
#include <cstdio>

namespace {

using namespace tightrope::ui;

// The command line's exit statuses.
constexpr int failed = 1;
constexpr int badInput = 2;

void complain(const QString& message) {
    std::fprintf(stderr, "tightrope-gui: %s\n", qUtf8Printable(message));
}

int refuse(const QString& message) {
    complain(message);
    return badInput;
}

QList<QCommandLineOption> figureOptions() {
    return {{"caption", "With --export: a caption under the figure.", "TEXT"},
            {"model", "With --export: which of a project's models to draw.", "NAME"},
            {"scenario", "With --export: one of that model's scenarios.", "NAME"},
            {"evidence", "With --export: a UAI evidence file to apply.", "FILE"},
            {"encoding", "With --export: the character set of the input files.", "NAME"},
            {"time-limit",
             "With --export: how long to solve for. The default is 60, or what the project says.",
             "SECONDS"}};
}

int exportFigure(const QCommandLineParser& parser) {
    if (parser.positionalArguments().size() != 1) {
        return refuse("--export needs one model or project to draw");
    }
    FigureRequest request{.input = parser.positionalArguments().first(),
                          .output = parser.value("export"),
                          .model = parser.value("model"),
                          .scenario = parser.value("scenario"),
                          .evidence = parser.value("evidence"),
                          .encoding = parser.value("encoding"),
                          .caption = parser.value("caption")};
    if (parser.isSet("time-limit")) {
        request.seconds = parser.value("time-limit").toDouble();
        if (!std::isfinite(*request.seconds) || request.seconds <= 0) {
            return refuse("--time-limit is a number of seconds above 0");
        }
    }
    installEnglish();
    try {
        for (const std::string& warning : writeModelFigure(request)) {
            complain("warning: " + toQt(warning));
        }
        return 0;
    } catch (const tightrope::Error& error) {
        complain(toQt(error.what()));
        return error.kind() == tightrope::Error::Kind::BadInput ? badInput : failed;
    } catch (...) {
        complain(describeFailure(std::current_exception()));
        return failed;
    }
}

} // namespace

int main(int argc, char** argv) {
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
    parser.addOption(
        {"export", "Solve a model, write its figure as SVG, PDF or PNG, and quit.", "OUT"});
    parser.addOptions(figureOptions());
    parser.addPositionalArgument(
        "FILE", "A project, a model or a dataset to open, or a folder to survey.", "[FILE]");
    if (!parser.parse(QApplication::arguments())) {
        return refuse(parser.errorText());
    }
    parser.process(application); // For --help and --version.
    const QString colours = parser.value("theme");
    if (parser.isSet("theme") && colours != "light" && colours != "dark") {
        return refuse("--theme is light or dark");
    }
    if (parser.isSet("export")) {
        return exportFigure(parser);
    }
    for (const QCommandLineOption& option : figureOptions()) {
        if (parser.isSet(option)) {
            return refuse("--" + option.names().first() + " needs --export");
        }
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
