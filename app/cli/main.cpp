#include "app/cli/command.h"

#include <tightrope/core/stopwatch.h>

#include <csignal>
#include <thread>

#include <pthread.h>

/// Ctrl-C asks the command for its best result so far; a second one ends the program.
int main(int argc, char** argv) {
    // A thread waits for the signals because a handler may not touch a stop source.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    const std::stop_source interrupt;
    std::thread([signals, source = interrupt]() mutable {
        int received = 0;
        sigwait(&signals, &received);
        source.request_stop();
        // Some supervisors send one interrupt twice: to the process, and to its group.
        const tightrope::Stopwatch sinceFirst;
        while (sinceFirst.seconds() < 0.5) {
            sigwait(&signals, &received);
        }
        std::_Exit(128 + received);
    }).detach();
    // A file size limit should fail the write, which is reported, and not kill the program.
    std::signal(SIGXFSZ, SIG_IGN);
    return tightrope::cli::runCommandLine(argc, argv, interrupt.get_token());
}
