#include "ui/model/panels/transport.h"

#include <QGridLayout>
#include <QPushButton>
#include <QSlider>

#include <algorithm>

namespace tightrope::ui {
namespace {

constexpr int playingMilliseconds = 8000;
constexpr int shortestTick = 33;

} // namespace

Transport::Transport(QWidget* parent)
    : QWidget(parent), play_(new QPushButton("Play")), slider_(new QSlider(Qt::Horizontal)) {
    slider_->setAccessibleName("Position");
    auto* back = new QPushButton("Back");
    auto* step = new QPushButton("Step");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    grid->addWidget(back, 0, 0);
    grid->addWidget(play_, 0, 1);
    grid->addWidget(step, 0, 2);
    grid->addWidget(slider_, 1, 0, 1, 3);

    connect(back, &QPushButton::clicked, this, [this] { goTo(slider_->value() - 1); });
    connect(step, &QPushButton::clicked, this,
            [this] { goTo((slider_->value() + 1) % (slider_->maximum() + 1)); });
    connect(play_, &QPushButton::clicked, this, [this] { setPlaying(!timer_.isActive()); });
    connect(slider_, &QSlider::sliderPressed, this, [this] { setPlaying(false); });
    connect(slider_, &QSlider::valueChanged, this, &Transport::moved);
    connect(&timer_, &QTimer::timeout, this, [this] {
        slider_->setValue(slider_->value() + 1 +
                          slider_->maximum() * shortestTick / playingMilliseconds);
        if (slider_->value() == slider_->maximum()) {
            setPlaying(false);
        }
    });
    setFrameCount(0);
}

void Transport::setFrameCount(int count) {
    setPlaying(false);
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, std::max(0, count - 1));
    slider_->setValue(slider_->maximum());
    timer_.setInterval(std::clamp(playingMilliseconds / std::max(count, 1), shortestTick, 600));
    setEnabled(count > 0);
}

void Transport::goTo(int frame) {
    setPlaying(false);
    slider_->setValue(frame);
}

void Transport::setPlaying(bool playing) {
    if (playing && slider_->value() == slider_->maximum()) {
        slider_->setValue(0);
    }
    playing ? timer_.start() : timer_.stop();
    play_->setText(playing ? "Pause" : "Play");
}

void Transport::hideEvent(QHideEvent* /*event*/) {
    setPlaying(false);
}

} // namespace tightrope::ui
