#include "ui/views/playback_bar.h"

#include <QGridLayout>
#include <QPushButton>
#include <QSlider>

#include <algorithm>

namespace tightrope::ui {
namespace {

constexpr int playingMilliseconds = 8000;
constexpr int shortestTick = 33;
constexpr int longestTick = 600;

} // namespace

PlaybackBar::PlaybackBar(Shape shape, const QString& sliderName, const QString& playText)
    : playText_(playText), play_(new QPushButton), slider_(new QSlider(Qt::Horizontal)) {
    slider_->setAccessibleName(sliderName);
    slider_->setObjectName(sliderName);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    if (shape == Shape::Row) {
        grid->addWidget(play_, 0, 0);
        grid->addWidget(slider_, 0, 1);
    } else {
        auto* back = new QPushButton("Back");
        auto* step = new QPushButton("Step");
        grid->addWidget(back, 0, 0);
        grid->addWidget(play_, 0, 1);
        grid->addWidget(step, 0, 2);
        grid->addWidget(slider_, 1, 0, 1, 3);
        connect(back, &QPushButton::clicked, this, [this] { goTo(frame() - 1); });
        connect(step, &QPushButton::clicked, this,
                [this] { goTo((frame() + 1) % (slider_->maximum() + 1)); });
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
    play_->setText(playing ? "Hold" : playText_);
}

void PlaybackBar::hideEvent(QHideEvent* /*event*/) {
    setPlaying(false);
}

} // namespace tightrope::ui
