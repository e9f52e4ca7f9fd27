#pragma once

#include "ui/support/controls.h"

#include <QSlider>
#include <QTimer>

namespace tightrope::ui {

/// Play, pause, step and scrub through numbered frames.
class PlaybackBar : public QWidget {
    Q_OBJECT
public:
    enum class Shape {
        Row,     ///< The play button beside the slider.
        Stacked, ///< Back, play and Step above the slider.
    };

    /// `sliderName` is the slider's accessible name, and `playText` the play button's text.
    explicit PlaybackBar(Shape shape = Shape::Stacked,
                         const QString& sliderName = Tr::tr("Position"),
                         const QString& playText = Tr::tr("Play"));

    int frame() const;

    /// Stops, and goes to the last frame without announcing it.
    void setFrameCount(int count);
    /// Follows frames that change from outside, without stopping and without announcing it.
    void setFrames(int count, int current);
    void goTo(int frame);
    /// Playing from the last frame starts again at the first.
    void setPlaying(bool playing);

signals:
    void moved(int frame);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    QString playText_;

    QPushButton* play_ = new QPushButton;
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    QTimer timer_;
};

} // namespace tightrope::ui
