#pragma once

#include <QBrush>
#include <QList>
#include <QPen>
#include <QPointF>

#include <memory>
#include <vector>

class QPainter;

namespace tightrope::ui {

/// One drawn thing, in shares of the plot area with y upwards.
struct Shape {
    enum class Kind { Line, Markers, Area };

    Kind kind = Kind::Line;
    QList<QPointF> points;
    QList<QPointF> lower; ///< An area's other edge.
    QPen pen = Qt::NoPen;
    QBrush brush;
    int marker = 0;
};

/// Draws shapes with Qt Charts. No other code sees that module, which later Qt deprecates.
class SeriesLayer {
public:
    SeriesLayer();
    ~SeriesLayer();

    void setShapes(const std::vector<Shape>& shapes);
    void paint(QPainter& painter, const QRectF& area);

private:
    struct Scene;
    std::unique_ptr<Scene> scene_;
};

/// The same marker that the layer draws, for legends.
void paintMarker(QPainter& painter, QPointF centre, int marker, const QColor& colour);

} // namespace tightrope::ui
