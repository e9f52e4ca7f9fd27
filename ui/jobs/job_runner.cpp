#include "ui/jobs/job_runner.h"

#include "ui/support/translation.h"

#include <tightrope/core/terminal_text.h>

#include <QCoreApplication>
#include <QMetaMethod>
#include <QThreadPool>

#include <atomic>

namespace tightrope::ui {

struct JobRunner::Job {
    std::stop_source stop;
    JobRunner* runner = nullptr; ///< Null once superseded. Only the GUI thread touches it.
    std::atomic<RunControl::Clock::time_point> lastReport{};
};

namespace {

std::atomic<int> threadsForJobs = 0;

std::vector<JobRunner*>& busyRunners() {
    static std::vector<JobRunner*> runners;
    return runners;
}

QThreadPool& jobPool() {
    static QThreadPool* const pool = [] {
        auto* threads = new QThreadPool(QCoreApplication::instance());
        // A quick job must never queue behind long ones.
        threads->setMaxThreadCount(64);
        // Jobs post to the application, so they have to end before it does.
        qAddPostRoutine([] {
            while (!busyRunners().empty()) {
                busyRunners().back()->cancel();
            }
            jobPool().waitForDone();
        });
        return threads;
    }();
    return *pool;
}

} // namespace

JobRunner::JobRunner(QObject* parent) : QObject(parent) {}

JobRunner::~JobRunner() {
    stop();
    forgetJob();
}

JobContext JobRunner::contextOf(const std::shared_ptr<Job>& job) {
    JobContext context;
    context.post = [job](std::function<void()> action) {
        QMetaObject::invokeMethod(
            QCoreApplication::instance(),
            [job, action = std::move(action)] {
                if (job->runner != nullptr) {
                    action();
                }
            },
            Qt::QueuedConnection);
    };
    context.control.threads = threadsForJobs;
    context.control.stop = job->stop.get_token();
    context.control.onProgress = [job, post = context.post](const Progress& progress) {
        const auto now = RunControl::Clock::now();
        if (now - job->lastReport.load() < std::chrono::milliseconds(100)) {
            return;
        }
        job->lastReport = now;
        post([job, progress, stage = std::string(progress.stage)] {
            JobRunner& runner = *job->runner;
            runner.stage_ = stage;
            runner.progress_ = progress;
            runner.progress_.stage = runner.stage_;
            emit runner.progressed();
        });
    };
    return context;
}

void JobRunner::launch(const QString& title, Task task) {
    const bool wasBusy = busy();
    stop();
    forgetJob();
    job_ = std::make_shared<Job>();
    job_->runner = this;
    title_ = title;
    progress_ = {};
    busyRunners().push_back(this);
    jobPool().start([job = job_, task = std::move(task)] {
        const JobContext context = contextOf(job);
        std::function<void()> deliver;
        std::exception_ptr failure;
        try {
            deliver = task(context);
        } catch (...) {
            failure = std::current_exception();
        }
        context.post([job, deliver = std::move(deliver), failure] {
            JobRunner& runner = *job->runner;
            runner.forgetJob();
            emit runner.busyChanged(false);
            if (deliver) {
                deliver();
            } else {
                runner.fail(failure);
            }
        });
    });
    if (!wasBusy) {
        emit busyChanged(true);
    }
}

void JobRunner::stop() {
    if (job_) {
        job_->stop.request_stop();
    }
}

void JobRunner::cancel() {
    if (job_) {
        stop();
        forgetJob();
        emit busyChanged(false);
    }
}

void JobRunner::forgetJob() {
    if (job_) {
        job_->runner = nullptr;
        job_.reset();
        std::erase(busyRunners(), this);
    }
}

void JobRunner::fail(std::exception_ptr failure) {
    failure_ = std::move(failure);
    const QString message = describeFailure(failure_);
    if (isSignalConnected(QMetaMethod::fromSignal(&JobRunner::failed))) {
        emit failed(message);
    } else {
        emit JobFailures::instance().failed(title_, message);
    }
}

void JobRunner::setThreads(int threads) {
    threadsForJobs = threads;
}

const std::vector<JobRunner*>& JobRunner::running() {
    return busyRunners();
}

JobFailures& JobFailures::instance() {
    static JobFailures failures;
    return failures;
}

QString describeFailure(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        return Tr::tr("There is not enough memory.");
    } catch (const std::exception& error) {
        return QString::fromStdString(printable(error.what(), "\n"));
    } catch (...) {
        return Tr::tr("It failed for an unknown reason.");
    }
}

} // namespace tightrope::ui
