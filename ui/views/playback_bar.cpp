#include "ui/views/playback_bar.h"

#include "ui/support/theme.h"

#include <algorithm>

namespace tightrope::ui {
namespace {

constexpr int playingMilliseconds = 8000;
constexpr int shortestTick = 33;
constexpr int longestTick = 600;

} // namespace

PlaybackBar::PlaybackBar(Shape shape, const QString& sliderName, const QString& playText)
    : playText_(playText) {
    slider_->setAccessibleName(sliderName);
    slider_->setObjectName(sliderName);
    if (shape == Shape::Row) {
        setLayout(inset(across({play_, {slider_, 1}})));
    } else {
        QPushButton* back = pushButton(Tr::tr("Back"), {}, this, [this] { goTo(frame() - 1); });
        QPushButton* step = pushButton(Tr::tr("Step"), {}, this,
                                       [this] { goTo((frame() + 1) % (slider_->maximum() + 1)); });
        setLayout(inset(down({across({back, play_, step}), slider_})));
        layout()->setSpacing(3);
    }

    connect(play_, &QPushButton::clicked, this, [this] { setPlaying(!timer_.isActive()); });
    connect(slider_, &QSlider::sliderPressed, this, [this] { setPlaying(false); });
    connect(slider_, &QSlider::valueChanged, this, &PlaybackBar::moved);
    connect(&timer_, &QTimer::timeout, this, [this] {
        slider_->setValue(slider_->value() + 1 +
                          slider_->maximum() * shortestTick / playingMilliseconds);
        if (slider_->value() == slider_->maximum()) {
            setPlaying(false);
        }
    });
    setFrameCount(0);
}

int PlaybackBar::frame() const {
    return slider_->value();
}

void PlaybackBar::setFrameCount(int count) {
    setPlaying(false);
    setFrames(count, count - 1);
}

void PlaybackBar::setFrames(int count, int current) {
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, std::max(0, count - 1));
    slider_->setValue(current);
    const int tick =
        std::clamp(playingMilliseconds / std::max(count, 1), shortestTick, longestTick);
    if (tick != timer_.interval()) {
        timer_.setInterval(tick); // This restarts a running timer.
    }
    setEnabled(count > 0);
}

void PlaybackBar::goTo(int frame) {
    setPlaying(false);
    slider_->setValue(frame);
}

void PlaybackBar::setPlaying(bool playing) {
    if (playing && slider_->value() == slider_->maximum()) {
        slider_->setValue(0);
    }
    playing ? timer_.start() : timer_.stop();
    play_->setText(playing ? Tr::tr("Hold") : playText_);
    play_->setIcon(namedIcon(playing ? "pause" : "play"));
}

void PlaybackBar::hideEvent(QHideEvent* /*event*/) {
    setPlaying(false);
}

} // namespace tightrope::ui
