#include "ui/pages/run/checkpoint_bar.h"

#include "ui/support/numbers.h"

namespace tightrope::ui {

CheckpointBar::CheckpointBar(RunFocus& focus) : RunPanel(focus) {
    playback_->setToolTip(
        Tr::tr("The checkpoint that every tab shows. At the right end it follows the run."));
    position_->setMinimumWidth(fontMetrics().horizontalAdvance("pass 0.0000, 0.0000 s"));
    split_->setAccessibleName(Tr::tr("Which examples"));
    split_->addItems({Tr::tr("Held-out data"), Tr::tr("Training data")});
    auto* time = new QComboBox;
    time->setAccessibleName(Tr::tr("Time axis"));
    time->addItems({Tr::tr("By passes"), Tr::tr("By seconds")});
    setLayout(inset(across({{playback_, 1}, position_, split_, time})));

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
        QString text = Tr::tr("pass %1, %2 s")
                           .arg(formatFigure(timeOf(shown, TimeAxis::Passes)),
                                QString::number(timeOf(shown, TimeAxis::Seconds), 'f', 2));
        if (focus().usesNeighbour()) {
            text += Tr::tr("; weights of pass %1")
                        .arg(formatFigure(timeOf(*focus().weighted(), TimeAxis::Passes)));
        }
        position_->setText(text);
    }
}

} // namespace tightrope::ui
