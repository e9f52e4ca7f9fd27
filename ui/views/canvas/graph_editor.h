#pragma once

#include "ui/views/canvas/graph_view.h"

namespace tightrope::ui {

/// Turns gestures on the canvas into requests. It changes nothing itself: whoever owns the model
/// answers with a new scene or selection.
class GraphEditor : public GraphView {
    Q_OBJECT
public:
    explicit GraphEditor(QWidget* parent = nullptr);

    /// A free place near the middle of the view.
    Point freeSpot() const;

signals:
    void selectionRequested(const tightrope::Selection& selection);
    void variableRequested(tightrope::Point at);
    void factorRequested(int from, int to);
    void layoutRequested(const tightrope::Layout& layout);
    void clampToggled(const std::vector<int>& variables, int state);
    void forbidToggled(int variable, int state);
    void spotlightDismissed();
    void menuRequested(QPoint globalPosition);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    QString describe(const GraphPicture::Hit& hit) const override;

private:
    struct Press {
        QPointF from;
        QPointF to;
        GraphPicture::Hit hit;
        std::shared_ptr<const GraphScene> scene; ///< The hit means nothing in any other.
        bool dragging = false;
    };

    void click(const GraphPicture::Hit& hit, Qt::KeyboardModifiers modifiers);
    void drop(const Press& press, Qt::KeyboardModifiers modifiers);
    std::vector<int> carriedBy(int variable) const;
    int joinTarget(const Press& press) const;
    void moveBy(std::span<const int> variables, QPointF offset);
    void stepSelection(QPointF direction, bool extend);
    void holdViewport();

    std::optional<Press> press_;
    int stepped_ = -1; ///< The variable that the arrow keys last reached.
    bool spaceHeld_ = false;
};

} // namespace tightrope::ui
