#include "ui/pages/run/checkpoint_bar.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"
#include "ui/views/playback_bar.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>

namespace tightrope::ui {

CheckpointBar::CheckpointBar(RunFocus& focus)
    : RunPanel(focus), playback_(new PlaybackBar(PlaybackBar::Shape::Row, "Checkpoint", "Replay")),
      position_(plainLabel()), split_(new QComboBox) {
    playback_->setToolTip(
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
    layout->addWidget(playback_, 1);
    layout->addWidget(position_);
    layout->addWidget(split_);
    layout->addWidget(time);

    connect(playback_, &PlaybackBar::moved, &focus, &RunFocus::chooseCheckpoint);
    connect(split_, &QComboBox::activated, this,
            [&focus](int index) { focus.setSplit(index == 0 ? Split::Test : Split::Train); });
    connect(time, &QComboBox::activated, this, [&focus](int index) {
        focus.setTime(index == 0 ? TimeAxis::Passes : TimeAxis::Seconds);
    });
}

void CheckpointBar::refresh() {
    const RunRecord& record = focus().record();
    const std::optional<int> index = focus().checkpoint();
    const int last = record.lastMeasured().value_or(0);
    playback_->setFrames(last > 0 ? last + 1 : 0, index.value_or(0));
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
