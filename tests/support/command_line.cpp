#include "tests/support/command_line.h"

#include "tests/support/locations.h"

#include <QProcess>

namespace tightrope::test {

CommandResult runProgram(const std::string& program, const std::vector<std::string>& arguments) {
    QStringList words;
    for (const std::string& argument : arguments) {
        words << QString::fromStdString(argument);
    }
    QProcess process;
    process.start(QString::fromStdString(program), words);
    constexpr int tenMinutes = 600'000;
    const bool ended =
        process.waitForFinished(tenMinutes) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

CommandResult runTightrope(const std::vector<std::string>& arguments) {
    return runProgram(builtFile("bin/tightrope").string(), arguments);
}

} // namespace tightrope::test
