#include "tests/support/test.h"
#include "ui/jobs/job_runner.h"

#include <tightrope/core/error.h>

#include <QSignalSpy>
#include <QThread>

#include <atomic>

namespace tightrope::ui {
namespace {

int waitUntilStopped(const JobContext& job) {
    while (!job.control.shouldStop()) {
        QThread::msleep(1);
    }
    return 1;
}

} // namespace

class JobRunnerTest : public QObject {
    Q_OBJECT
private slots:
    void dropsWhatASupersededJobSends() {
        JobRunner runner;
        std::vector<int> received;
        const auto receive = [&](int value) { received.push_back(value); };
        const auto ended = std::make_shared<std::atomic<bool>>(false);
        runner.start(
            {},
            [ended, receive](const JobContext& job) {
                waitUntilStopped(job);
                job.post([receive] { receive(-1); });
                *ended = true;
                return 1;
            },
            receive);
        runner.start({}, [](const JobContext&) { return 2; }, receive);
        QTRY_VERIFY(*ended && !runner.busy());
        QTest::qWait(20);
        QCOMPARE(received, std::vector{2});
    }

    void aStoppedJobStillDelivers() {
        JobRunner runner;
        int received = 0;
        runner.start("Waiting", waitUntilStopped, [&](int value) { received = value; });
        QCOMPARE(JobRunner::running().size(), 1);
        runner.stop();
        QTRY_COMPARE(received, 1);
        QVERIFY(JobRunner::running().empty());
    }

    void failuresBecomeMessages() {
        JobRunner runner;
        QSignalSpy unclaimed(&JobFailures::instance(), &JobFailures::failed);
        runner.start("Solving", [](const JobContext&) { throw std::bad_alloc(); }, [] {});
        QTRY_COMPARE(unclaimed.size(), 1);
        QCOMPARE(unclaimed[0][1].toString(), "There is not enough memory.");

        QString message;
        connect(&runner, &JobRunner::failed, this, [&](const QString& text) { message = text; });
        runner.start({}, [](const JobContext&) { throw Error("a.uai", 3, "no table"); }, [] {});
        QTRY_COMPARE(message, "a.uai:3: no table");
        QCOMPARE(unclaimed.size(), 1);
    }
};

TIGHTROPE_TEST(JobRunnerTest)

} // namespace tightrope::ui

#include "job_runner_test.moc"
