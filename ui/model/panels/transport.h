#pragma once

#include <QTimer>
#include <QWidget>

class QPushButton;
class QSlider;

namespace tightrope::ui {

/// Play, pause, step and scrub through numbered frames.
class Transport : public QWidget {
    Q_OBJECT
public:
    explicit Transport(QWidget* parent = nullptr);

    /// Stops, and goes to the last frame without announcing it.
    void setFrameCount(int count);
    void goTo(int frame);

signals:
    void moved(int frame);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void setPlaying(bool playing);

    QPushButton* play_;
    QSlider* slider_;
    QTimer timer_;
};

} // namespace tightrope::ui
