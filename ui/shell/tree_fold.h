#pragma once

#include <QDockWidget>
#include <QToolButton>

namespace tightrope::ui {

/// A narrow strip that stands in for the project's tree, so that a model's picture has the room.
class TreeFold : public QToolButton {
public:
    explicit TreeFold(QDockWidget& dock);

    /// Leaves alone a tree that is closed or floating, or that the user has unfolded before.
    void fold();
    void unfold();
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QDockWidget& dock_;
    bool folded_ = false;
    bool wantedOpen_ = false;
};

} // namespace tightrope::ui
