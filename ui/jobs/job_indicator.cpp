#include "ui/jobs/job_indicator.h"

#include "ui/jobs/job_runner.h"
#include "ui/support/labels.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QTimer>
#include <QToolButton>

namespace tightrope::ui {
namespace {

JobRunner* newestTitledJob() {
    JobRunner* newest = nullptr;
    for (JobRunner* runner : JobRunner::running()) {
        newest = runner->title().isEmpty() ? newest : runner;
    }
    return newest;
}

} // namespace

JobIndicator::JobIndicator(QWidget* parent)
    : QWidget(parent), label_(plainLabel()), bar_(new QProgressBar) {
    auto* stop = new QToolButton;
    stop->setText("Stop");
    stop->setAccessibleName("Stop the job");
    stop->setAutoRaise(true);
    connect(stop, &QToolButton::clicked, this, [] {
        if (JobRunner* job = newestTitledJob()) {
            job->stop();
        }
    });
    bar_->setAccessibleName("Progress");
    bar_->setTextVisible(false);
    bar_->setFixedSize(110, 8);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->addWidget(label_);
    line->addWidget(bar_);
    line->addWidget(stop);

    QSizePolicy steady = sizePolicy();
    steady.setRetainSizeWhenHidden(true);
    setSizePolicy(steady);
    hide();
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &JobIndicator::refresh);
    timer->start(150);
}

void JobIndicator::refresh() {
    const JobRunner* job = newestTitledJob();
    // Jobs that end between two looks would only flicker.
    setVisible(std::exchange(busyBefore_, job != nullptr) && job != nullptr);
    if (job != nullptr) {
        const Progress& progress = job->progress();
        const QString stage = progress.stage.empty() ? "" : ": " + toQt(progress.stage);
        label_->setText(fontMetrics().elidedText(job->title() + stage, Qt::ElideMiddle, 420));
        bar_->setRange(0, progress.share ? 100 : 0);
        bar_->setValue(static_cast<int>(100 * progress.share.value_or(0)));
    }
}

} // namespace tightrope::ui
