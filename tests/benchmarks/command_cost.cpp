#include "tests/benchmarks/benchmark.h"
#include "tests/support/locations.h"

#include <tightrope/core/error.h>
#include <tightrope/io/text/bytes.h>

#include <QTemporaryFile>

#include <algorithm>

#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tightrope::bench {

CommandCost measureCommand(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), test::builtFile("bin/tightrope"));
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](auto& word) { return word.data(); });
    QTemporaryFile output;
    const int descriptor = output.open() ? output.handle() : -1;
    // A child's peak starts from what it held before exec. After posix_spawn that is this process's
    // own peak, and after fork only its present heap.
    malloc_trim(0);
    const pid_t child = fork();
    if (child == 0) {
        if (dup2(descriptor, STDOUT_FILENO) >= 0) {
            execv(pointers[0], pointers.data());
        }
        _exit(1);
    }
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
        throw Error("tightrope " + arguments[1] + " failed", Error::Kind::Failure);
    }
    const auto secondsOf = [](const timeval& time) {
        return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    };
    return {readBytes(output.fileName().toStdString()),
            secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime),
            static_cast<double>(usage.ru_maxrss) / 1024};
}

} // namespace tightrope::bench
