#pragma once

#include <tightrope/core/run_control.h>

#include <QObject>

#include <exception>
#include <memory>
#include <type_traits>

namespace tightrope::ui {

/// What a job may touch from its own thread.
struct JobContext {
    RunControl control;
    /// Runs a function on the GUI thread, in order, unless the job has been superseded by then.
    std::function<void(std::function<void()>)> post;
};

/// Runs one job at a time off the GUI thread. Starting a job cancels the one before, and whatever
/// a cancelled job sends back is dropped. Keep a runner for each kind of work, as a member of the
/// widget that shows the result: destroying it cancels the job without waiting.
class JobRunner : public QObject {
    Q_OBJECT
public:
    explicit JobRunner(QObject* parent = nullptr);
    ~JobRunner() override;

    /// `work(const JobContext&)` runs on another thread, so it captures copies and never reads a
    /// widget. `done` gets its result on the GUI thread. If it throws, failed() is emitted instead.
    /// A job with a title, such as "Opening x.uai", shows in the status bar with a Stop button.
    template <class Work, class Done>
    void start(const QString& title, Work work, Done done) {
        launch(title,
               [work = std::move(work),
                done = std::move(done)](const JobContext& job) mutable -> std::function<void()> {
                   using Result = std::invoke_result_t<Work&, const JobContext&>;
                   if constexpr (std::is_void_v<Result>) {
                       work(job);
                       return done;
                   } else {
                       auto result = std::make_shared<Result>(work(job));
                       return [done, result]() mutable { done(std::move(*result)); };
                   }
               });
    }

    /// Asks the job to finish early; its result is still delivered.
    void stop();
    /// Stops the job and drops its result.
    void cancel();
    bool busy() const { return job_ != nullptr; }
    const QString& title() const { return title_; }
    /// The job's latest report, at most 0.1 s old. Its stage lasts until the next report.
    const Progress& progress() const { return progress_; }

    /// While failed() is being emitted: the job's exception, if it is of this type.
    template <class Exception>
    std::optional<Exception> failure() const {
        try {
            std::rethrow_exception(failure_);
        } catch (const Exception& exception) {
            return exception;
        } catch (...) {
            return std::nullopt;
        }
    }

    /// How many threads each job may use from now on; 0 means one for each core.
    static void setThreads(int threads);
    /// The runners that are busy now, oldest job first.
    static const std::vector<JobRunner*>& running();

signals:
    void busyChanged(bool busy);
    void progressed();
    /// The engine's error with its file and line, or that memory ran out. If nothing is connected,
    /// the message goes to JobFailures.
    void failed(const QString& message);

private:
    struct Job;
    using Task = std::function<std::function<void()>(const JobContext&)>;

    void launch(const QString& title, Task task);
    void forgetJob();
    void fail(std::exception_ptr failure);
    static JobContext contextOf(const std::shared_ptr<Job>& job);

    std::shared_ptr<Job> job_;
    QString title_;
    std::string stage_;
    Progress progress_;
    std::exception_ptr failure_;
};

/// Announces the failures that no page shows itself, so that none passes in silence.
class JobFailures : public QObject {
    Q_OBJECT
public:
    static JobFailures& instance();

signals:
    void failed(const QString& title, const QString& message);
};

/// An exception, in words for the user.
QString describeFailure(const std::exception_ptr& failure);

} // namespace tightrope::ui
