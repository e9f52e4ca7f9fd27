#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/io/text/bytes.h>
#include <tightrope/learning/figures.h>

#include <QFileInfo>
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

/// The first line of `shown` that `printed` lacks, looking in order; or nothing. Runs of spaces
/// count as one, and "..." stands for any text.
QString firstMissingLine(const QString& shown, const QString& printed) {
    const QStringList lines = printed.split('\n');
    auto next = lines.begin();
    for (const QString& line : shown.split('\n', Qt::SkipEmptyParts)) {
        const QRegularExpression pattern(QRegularExpression::anchoredPattern(
            QRegularExpression::escape(line.simplified()).replace(R"(\.\.\.)", ".*")));
        next = std::find_if(next, lines.end(), [&](const QString& candidate) {
            return pattern.match(candidate.simplified()).hasMatch();
        });
        if (next == lines.end()) {
            return line;
        }
        ++next;
    }
    return {};
}

} // namespace

/// A block fenced as `sh` is run. It must write the files that it names, and print the lines of a
/// `text` block that comes right after it. One fenced as `bash` needs more than a test has, such as
/// the reader's own data, so only its options are checked.
class ManualTest : public QObject {
    Q_OBJECT
    QStringList pages_;
    std::map<QString, QString> help_;
    QString invocation_;

    /// Stands in for ./run, whose other work has been done by the time that tests run.
    static constexpr const char* runScript =
        "#!/bin/sh\ncase ${1:-build} in build|test|bench|lint) ;; *) exec tightrope \"$@\" ;; "
        "esac\n";

    static void runScriptIn(const Scratch& scratch, const QString& block) {
        const QString script = block.section("```", 0, 0);
        const std::string start = R"(cd "$0"; PATH="$1:$PATH"; )";
        const CommandResult result = runProgram(
            "sh", {"-ec", start + script.toStdString(), scratch.path(""), builtFile("bin")});
        QVERIFY2(result.status == 0, (script.toStdString() + result.err).c_str());
        const QString printed = QString::fromStdString(result.out);
        const QString shown = block.section("```text\n", 1).section("```", 0, 0);
        const QString missing = firstMissingLine(shown, printed);
        QVERIFY2(missing.isEmpty(), qPrintable(script + "does not print: " + missing));
        const QStringList objects = firstCaptures(printed, "^(\\{.*)$");
        QCOMPARE(objects.size(), script.count("--json"));
        for (const QString& object : objects) {
            QVERIFY(nlohmann::json::accept(object.toStdString()));
        }
        for (const QString& file :
             firstCaptures(script, "--(?:out|[a-z-]*csv) ([\\w.-]+)(?=\\s)")) {
            QVERIFY2(QFileInfo(scratch.path(file.toStdString()).c_str()).size() > 0,
                     qPrintable(file));
        }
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

    void wrongOutputIsNoticed() {
        QCOMPARE(firstMissingLine("a  1.5 ...\nb\n", "x\na 1.5   0.01\nb\n"), "");
        QCOMPARE(firstMissingLine("a 1.5\n", "a 1.55\n"), "a 1.5");
        QCOMPARE(firstMissingLine("a\nb\n", "b\na\n"), "b");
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
                firstCaptures(manualPage(name),
                              "^ *```sh\\n([\\s\\S]*?^ *```(?:\\s*```text\\n[^`]*```)?)")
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
