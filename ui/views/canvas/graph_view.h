#pragma once

#include "ui/views/canvas/graph_picture.h"
#include "ui/views/exportable.h"

#include <QImage>
#include <QWidget>

namespace tightrope::ui {

/// Shows a factor graph with its marginals, and changes nothing. The wheel zooms, dragging pans,
/// and Home fits the whole graph.
class GraphView : public QWidget {
    Q_OBJECT
public:
    explicit GraphView(QWidget* parent = nullptr);

    /// Also fits the graph to the view.
    void setModel(std::shared_ptr<const FactorGraph> graph, Layout positions);
    /// The variables' distributions, one after another; any scopes' after them are ignored.
    void setMarginals(std::span<const double> marginals, const QString& caption = {});

    /// Keeps the viewport, unless that is fitted.
    void setScene(std::shared_ptr<const GraphScene> scene);
    void setShading(Shading shading);
    void setSelection(Selection selection);
    /// Zooms to its variables. When it ends, the view goes back to where it was.
    void setSpotlight(Spotlight spotlight);
    /// Shown while the graph is empty.
    void setHint(const QString& hint);
    GraphPicture picture() const;

    /// Fits the spotlight, or else the whole graph. The view stays fitted through resizing, until
    /// it is next zoomed or panned.
    void fit();
    bool showsAll() const { return fitted_ && spotlight_.variables.empty(); }
    void zoomBy(double factor);
    void moveViewport(QPointF centre, double scale);
    /// Pans, and zooms in if need be, until the variable can be read.
    void reveal(int variable);
    /// Takes another view's centre and scale, without emitting viewportChanged().
    void follow(const GraphView& other);
    /// The variables that are in view and in the spotlight; see graphFigure().
    Exportable exportable(const QString& title) const;

    QSize sizeHint() const override { return {480, 340}; }
    QSize minimumSizeHint() const override { return {120, 120}; }

signals:
    void viewportChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    virtual QString describe(const GraphPicture::Hit& hit) const;
    const std::shared_ptr<const GraphScene>& scene() const { return scene_; }
    /// The way an arrow key points, or nothing for any other key.
    static QPointF directionOf(int key);

private:
    void zoomAt(QPointF pixel, double factor);
    void dropMissingSelection();
    Viewport fittedViewport() const;
    void paintCaptions(QPainter& painter) const;

    std::shared_ptr<const GraphScene> scene_ = GraphScene::empty();
    Shading shading_;
    Selection selection_;
    Spotlight spotlight_;
    Viewport viewport_;
    std::optional<Viewport> beforeSpotlight_; ///< Unless the view was fitted then.
    QImage heatMap_;
    QString hint_;
    bool fitted_ = true;
    std::optional<QPointF> pannedFrom_;
};

} // namespace tightrope::ui
