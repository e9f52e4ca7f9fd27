#pragma once

#include <QTimer>
#include <QWidget>

class QPushButton;
class QSlider;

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
    explicit PlaybackBar(Shape shape = Shape::Stacked, const QString& sliderName = "Position",
                         const QString& playText = "Play");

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

    QPushButton* play_;
    QSlider* slider_;
    QTimer timer_;
};

} // namespace tightrope::ui
