#include "ui/training/checkpoint_bar.h"

#include "ui/tables/result_table.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

namespace tightrope::ui {

CheckpointBar::CheckpointBar(RunFocus& focus)
    : RunPanel(focus), play_(new QPushButton), slider_(new QSlider(Qt::Horizontal)),
      position_(plainLabel()), split_(new QComboBox) {
    play_->setObjectName("replay");
    play_->setToolTip("Steps through the checkpoints from the first.");
    slider_->setObjectName("checkpoint");
    slider_->setAccessibleName("Checkpoint");
    slider_->setToolTip(
        "The checkpoint that every tab shows. At the right end it follows the run.");
    position_->setMinimumWidth(fontMetrics().horizontalAdvance("pass 0.0000, 0.0000 s"));
    split_->setObjectName("split");
    split_->setAccessibleName("Which examples");
    split_->addItems({"Held-out data", "Training data"});
    auto* time = new QComboBox;
    time->setObjectName("timeAxis");
    time->setAccessibleName("Time axis");
    time->addItems({"By passes", "By seconds"});
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(play_);
    layout->addWidget(slider_, 1);
    layout->addWidget(position_);
    layout->addWidget(split_);
    layout->addWidget(time);

    timer_.setInterval(250);
    connect(&timer_, &QTimer::timeout, this, &CheckpointBar::advance);
    connect(play_, &QPushButton::clicked, this, &CheckpointBar::togglePlaying);
    connect(slider_, &QSlider::valueChanged, &focus, &RunFocus::chooseCheckpoint);
    connect(split_, &QComboBox::activated, this,
            [&focus](int index) { focus.setSplit(index == 0 ? Split::Test : Split::Train); });
    connect(time, &QComboBox::activated, this, [&focus](int index) {
        focus.setTime(index == 0 ? TimeAxis::Passes : TimeAxis::Seconds);
    });
}

void CheckpointBar::togglePlaying() {
    if (timer_.isActive()) {
        timer_.stop();
    } else {
        timer_.start();
        focus().chooseCheckpoint(slider_->value() < slider_->maximum() ? slider_->value() : 0);
    }
    refresh();
}

void CheckpointBar::advance() {
    if (slider_->value() + 1 >= slider_->maximum() || !isVisible()) {
        timer_.stop();
    }
    focus().chooseCheckpoint(slider_->value() + 1);
}

void CheckpointBar::refresh() {
    const RunRecord& record = focus().record();
    const std::optional<int> index = focus().checkpoint();
    const QSignalBlocker blocker(slider_);
    slider_->setMaximum(record.lastMeasured().value_or(0));
    slider_->setValue(index.value_or(0));
    slider_->setEnabled(slider_->maximum() > 0);
    play_->setEnabled(slider_->maximum() > 0);
    play_->setText(timer_.isActive() ? "Hold" : "Replay");
    split_->setEnabled(focus().hasHeldOutData());
    split_->setCurrentIndex(focus().split() == Split::Test ? 0 : 1);
    position_->clear();
    if (index) {
        const Checkpoint& shown = record.checkpoints[*index];
        QString text = "pass " + formatFigure(timeOf(shown, TimeAxis::Passes)) + ", " +
                       QString::number(timeOf(shown, TimeAxis::Seconds), 'f', 2) + " s";
        if (const Checkpoint* kept = focus().weighted(); kept != nullptr && kept != &shown) {
            text += "; weights of pass " + formatFigure(timeOf(*kept, TimeAxis::Passes));
        }
        position_->setText(text);
    }
}

} // namespace tightrope::ui
