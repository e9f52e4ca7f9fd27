#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/experiment/run/figure_catalogue.h>
#include <tightrope/io/text/bytes.h>

#include <QRegularExpression>
#include <QStandardPaths>

namespace tightrope::test {
namespace {

QStringList firstCaptures(const QString& text, const QString& pattern) {
    QStringList found;
    for (const auto& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
        found << match.captured(1);
    }
    return found;
}

QString manualPage(const QString& name) {
    return QString::fromStdString(readBytes(sourceFile(name.toStdString())));
}

} // namespace

/// A block fenced as `sh` is run. One fenced as `bash` needs more than a test has, such as the
/// reader's own data, so only its options are checked.
class ManualTest : public QObject {
    Q_OBJECT
    QStringList pages_;
    std::map<QString, QString> help_;
    QString invocation_;

    /// Stands in for ./run, whose other work has been done by the time that tests run.
    static constexpr const char* runScript =
        "#!/bin/sh\ncase ${1:-build} in build|test|bench|lint) ;; *) exec tightrope \"$@\" ;; "
        "esac\n";

    static void runScriptIn(const Scratch& scratch, const QString& script) {
        const std::string start = R"(cd "$0"; PATH="$1:$PATH"; )";
        const CommandResult result = runProgram(
            "sh", {"-ec", start + script.toStdString(), scratch.path(""), builtFile("bin")});
        QVERIFY2(result.status == 0, (script.toStdString() + result.err).c_str());
    }

private slots:
    void initTestCase() {
        for (const char* folder : {".", "docs"}) {
            for (const QString& name : QDir(sourceFile(folder).c_str()).entryList({"*.md"})) {
                pages_ << folder + ("/" + name);
            }
        }
        const QString overview = runTightrope({"--help"}).out.c_str();
        const QStringList commands =
            firstCaptures(overview.section("Subcommands:", 1), "^  ([a-z]+) ");
        QVERIFY(commands.contains("solve"));
        for (const QString& command : commands) {
            help_[command] = runTightrope({command.toStdString(), "--help"}).out.c_str();
        }
        invocation_ = "(?:\\btightrope|\\./run) ((?:" + commands.join('|') + ")\\b[^`|\\n]*)";
    }

    void everyCommandHasASectionAndAnExample() {
        const QString page = manualPage("docs/command-line.md");
        for (const auto& [command, help] : help_) {
            QVERIFY2(page.contains("\n## " + command + "\n"), qPrintable(command));
            QVERIFY2(help.contains("Example:\n  tightrope " + command), qPrintable(command));
        }
    }

    void everyFigureIsListed() {
        const std::string page = manualPage("docs/figures.md").toStdString();
        for (const FigureInfo& info : figureCatalogue()) {
            const std::string name = '`' + std::string(info.name) + '`';
            QVERIFY2(page.find(name) != std::string::npos, name.c_str());
        }
    }

    void everyOptionShownExists() {
        for (const QString& name : pages_) {
            for (const QString& line :
                 firstCaptures(manualPage(name).replace("\\\n", " "), invocation_)) {
                const QStringList known =
                    firstCaptures(help_[line.section(' ', 0, 0)], "[ ,](--[a-z-]+)");
                for (const QString& option : firstCaptures(line, " (--[a-z-]+)")) {
                    QVERIFY2(known.contains(option), qPrintable(name + ": " + line));
                }
            }
        }
    }

    void theCommandsShownSucceed_data() {
        QTest::addColumn<QStringList>("blocks");
        for (const QString& name : pages_) {
            const QStringList blocks =
                firstCaptures(manualPage(name), "^ *```sh\\n([\\s\\S]*?)^ *```")
                    .filter(QRegularExpression(invocation_));
            if (!blocks.empty()) {
                QTest::newRow(qPrintable(name)) << blocks;
            }
        }
    }
    void theCommandsShownSucceed() {
        QFETCH(QStringList, blocks);
        if (blocks.join("").contains("parallel ") &&
            QStandardPaths::findExecutable("parallel").isEmpty()) {
            QSKIP("GNU parallel is not installed");
        }
        const Scratch scratch;
        std::filesystem::permissions(scratch.write("run", runScript),
                                     std::filesystem::perms::owner_all);
        std::filesystem::create_directory_symlink(builtFile(""), scratch.path("build"));
        for (const QString& block : blocks) {
            runScriptIn(scratch, block);
            if (QTest::currentTestFailed()) {
                return;
            }
        }
    }
};

TIGHTROPE_TEST(ManualTest)

} // namespace tightrope::test

#include "manual_test.moc"
