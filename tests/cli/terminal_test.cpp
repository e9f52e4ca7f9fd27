#include "tests/support/command_line.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

#include <tightrope/core/terminal_text.h>

#include <QProcess>

#include <csignal>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tightrope::test {

/// What reaches a terminal, and what the user can do from one.
class TerminalTest : public QObject {
    Q_OBJECT
private slots:
    void controlsAreSpeltOut() {
        QCOMPARE(printable("a\nb\x1b[2J\u009b\u2067\u2069\xff größe"),
                 "a\\nb\\u001b[2J\\u009b\\u2067\\u2069\\xff größe");
        QCOMPARE(printable("a\tb\r\n", "\n\t"), "a\tb\\u000d\n");
        QCOMPARE(terminalWidth("e\u0301\u65e5"), 3U);
    }

    void namesDisturbNoOutput() {
        const Scratch scratch;
        const std::string name = "a\nforged\x1b[2J\u009b\u202e\u202c";
        const std::string table =
            scratch.write(name + ".csv", "\"" + name + "\",x,y\n1,0.5,1\n1,2,0\n");
        const std::string project = scratch.path("p.tightrope");
        for (const std::vector<std::string>& command :
             {std::vector<std::string>{"info", table, "--labels=-1"},
              {"info", table, "--labels=-1", "--json"},
              {"info", table + "-missing"},
              {"info", table, name},
              {"solve", table, "--only", name},
              {"train", table, "--labels=-1", "--passes", "1", "--out", project},
              {"info", project},
              {name}}) {
            const CommandResult result = runTightrope(command);
            const std::string shown = result.out + result.err;
            QVERIFY2(command[0] == "train" || shown.find("forged") != std::string::npos,
                     shown.c_str());
            QVERIFY2(printable(shown, "\n") == shown && shown.find("\nforged") == std::string::npos,
                     shown.c_str());
        }
        QVERIFY(runTightrope({"info", project, "--json"}).json()["datasets"][0]["name"] == name);
    }

    /// Nothing ever writes to the pipe, so only the limit can end the command.
    void theTimeLimitCoversReading() {
        const Scratch scratch;
        const std::string pipe = scratch.path("silent.uai");
        QCOMPARE(::mkfifo(pipe.c_str(), 0600), 0);
        const CommandResult result = runTightrope({"solve", pipe, "--time-limit", "0"});
        QVERIFY2(result.status == 1 && result.err.find("before") != std::string::npos,
                 result.err.c_str());
    }

    void anInterruptedConversionLeavesNoFile() {
        const Scratch scratch;
        const std::string pipe = scratch.path("silent.uai");
        QCOMPARE(::mkfifo(pipe.c_str(), 0600), 0);
        QProcess process;
        process.start(builtFile("bin/tightrope").c_str(),
                      {"convert", pipe.c_str(), scratch.path("out.cfn").c_str()});
        QVERIFY(process.waitForStarted());
        const int writer = ::open(pipe.c_str(), O_WRONLY); // It returns once the reading has begun.
        ::kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished());
        ::close(writer);
        QCOMPARE(process.exitCode(), 1);
        QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);
    }
};

TIGHTROPE_TEST(TerminalTest)

} // namespace tightrope::test

#include "terminal_test.moc"
