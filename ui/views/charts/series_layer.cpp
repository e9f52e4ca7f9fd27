#include "ui/views/charts/series_layer.h"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>
#include <QScatterSeries>
#include <QValueAxis>

#include <algorithm>
#include <array>

namespace tightrope::ui {

namespace {

constexpr double markerSize = 9;
constexpr std::array markerShapes{
    QScatterSeries::MarkerShapeCircle, QScatterSeries::MarkerShapeRectangle,
    QScatterSeries::MarkerShapeTriangle, QScatterSeries::MarkerShapeRotatedRectangle};

QAbstractSeries* makeChartSeries(Shape::Kind kind) {
    if (kind == Shape::Kind::Line) {
        return new QLineSeries;
    }
    if (kind == Shape::Kind::Markers) {
        return new QScatterSeries;
    }
    auto* area = new QAreaSeries;
    area->setUpperSeries(new QLineSeries(area));
    area->setLowerSeries(new QLineSeries(area));
    return area;
}

void fillChartSeries(QAbstractSeries* series, const Shape& shape) {
    if (auto* area = qobject_cast<QAreaSeries*>(series)) {
        area->setPen(shape.pen);
        area->setBrush(shape.brush);
        area->lowerSeries()->replace(shape.lower);
        area->upperSeries()->replace(shape.points);
        return;
    }
    auto* points = static_cast<QXYSeries*>(series);
    if (auto* markers = qobject_cast<QScatterSeries*>(series)) {
        markers->setMarkerShape(markerShapes[shape.marker % markerShapes.size()]);
        markers->setMarkerSize(markerSize);
        markers->setBrush(shape.brush);
    }
    points->setPen(shape.pen);
    points->replace(shape.points);
}

} // namespace

struct SeriesLayer::Scene {
    QGraphicsScene scene;
    QChart* chart = new QChart;
    std::array<QValueAxis*, 2> axes{new QValueAxis, new QValueAxis};
    std::vector<Shape::Kind> kinds;
};

SeriesLayer::SeriesLayer() : scene_(std::make_unique<Scene>()) {
    // The axes, legend and titles of Qt Charts read names as markup and cut them short, so the
    // chart is all plot area, and PlotPainter draws what surrounds it.
    QChart& chart = *scene_->chart;
    scene_->scene.setItemIndexMethod(QGraphicsScene::NoIndex);
    scene_->scene.addItem(&chart);
    chart.legend()->hide();
    chart.setBackgroundVisible(false);
    chart.setMargins({});
    chart.layout()->setContentsMargins(0, 0, 0, 0);
    chart.setMinimumSize(1, 1);
    chart.addAxis(scene_->axes[0], Qt::AlignBottom);
    chart.addAxis(scene_->axes[1], Qt::AlignLeft);
    for (QValueAxis* axis : scene_->axes) {
        axis->hide();
        axis->setRange(0, 1);
    }
}

SeriesLayer::~SeriesLayer() = default;

void SeriesLayer::setShapes(const std::vector<Shape>& shapes) {
    QChart& chart = *scene_->chart;
    if (!std::ranges::equal(scene_->kinds, shapes, {}, {}, &Shape::kind)) {
        chart.removeAllSeries();
        scene_->kinds.clear();
        for (const Shape& shape : shapes) {
            QAbstractSeries* series = makeChartSeries(shape.kind);
            chart.addSeries(series);
            for (QValueAxis* axis : scene_->axes) {
                series->attachAxis(axis);
                axis->setRange(0, 1);
            }
            scene_->kinds.push_back(shape.kind);
        }
    }
    const QList<QAbstractSeries*> series = chart.series();
    for (int index = 0; index < series.size(); ++index) {
        fillChartSeries(series[index], shapes[index]);
    }
}

void SeriesLayer::paint(QPainter& painter, const QRectF& area) {
    QChart& chart = *scene_->chart;
    const QRectF source({}, area.size());
    chart.setGeometry(source);
    chart.setPlotArea(source);
    chart.layout()->activate();
    constexpr QMarginsF overhang(markerSize, markerSize, markerSize, markerSize);
    scene_->scene.render(&painter, area + overhang, source + overhang, Qt::IgnoreAspectRatio);
}

void paintMarker(QPainter& painter, QPointF centre, int marker, const QColor& colour) {
    constexpr double r = markerSize / 2;
    painter.save();
    painter.translate(centre);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    switch (markerShapes[marker % markerShapes.size()]) {
    case QScatterSeries::MarkerShapeRectangle:
        painter.drawRect(QRectF(-r, -r, markerSize, markerSize));
        break;
    case QScatterSeries::MarkerShapeTriangle:
        painter.drawPolygon(QPolygonF({{-r, r}, {0, -r}, {r, r}}));
        break;
    case QScatterSeries::MarkerShapeRotatedRectangle:
        painter.drawPolygon(QPolygonF({{-r, 0}, {0, -r}, {r, 0}, {0, r}}));
        break;
    default:
        painter.drawEllipse(QPointF(), r, r);
    }
    painter.restore();
}

} // namespace tightrope::ui
