#include "ui/jobs/job_indicator.h"

#include "ui/jobs/job_runner.h"
#include "ui/support/layouts.h"
#include "ui/support/theme.h"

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

JobIndicator::JobIndicator(QWidget* parent) : QWidget(parent) {
    auto* stop = new QToolButton;
    stop->setText(Tr::tr("Stop"));
    stop->setIcon(namedIcon("stop"));
    stop->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    stop->setAccessibleName(Tr::tr("Stop the job"));
    stop->setAutoRaise(true);
    connect(stop, &QToolButton::clicked, this, [] {
        if (JobRunner* job = newestTitledJob()) {
            job->stop();
        }
    });
    bar_->setAccessibleName(Tr::tr("Progress"));
    bar_->setTextVisible(false);
    bar_->setFixedSize(110, 8);
    setLayout(inset(across({label_, bar_, stop})));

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
        const QString text = job->title() + stage;
        if (label_->text() != text) {
            const bool fits = fontMetrics().horizontalAdvance(text) < window()->width() / 2;
            label_->setText(fits ? text : Tr::tr("Working") + stage);
            setToolTip(plainToolTip(text));
        }
        bar_->setRange(0, progress.share ? 100 : 0);
        bar_->setValue(static_cast<int>(100 * progress.share.value_or(0)));
    }
}

} // namespace tightrope::ui
