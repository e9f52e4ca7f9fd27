#include "ui/views/charts/plot_chart.h"

#include "ui/views/charts/plot_annotations.h"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QScatterSeries>
#include <QValueAxis>

namespace tightrope::ui {
namespace {

void paintPlot(QPainter& painter, const PlotGeometry& geometry, const PlotFrame& frame,
               const Theme& colours, const std::function<void(QPainter&)>& paintSeries) {
    painter.save();
    painter.fillRect(QRectF({}, frame.size()), colours.background);
    painter.setRenderHint(QPainter::Antialiasing);
    paintBackdrop(painter, geometry, colours);
    if (!geometry.plot().raster) {
        frame.paintGrid(painter, colours);
    }
    paintSeries(painter);
    frame.paint(painter, geometry, colours);
    painter.setFont(canvasFont(frame.letters()));
    paintAnnotations(painter, geometry, colours);
    painter.restore();
}

} // namespace

/// A chart without axes or margins, whose units are pixels. Making a series and laying out a chart
/// are both slow, so every plot borrows the series of this one, and its size never changes.
class PlotChart::Scene : public QGraphicsScene {
public:
    Scene() {
        setItemIndexMethod(NoIndex);
        addItem(chart_);
        chart_->setBackgroundVisible(false);
        chart_->legend()->hide();
        for (const Qt::Alignment side : {Qt::AlignBottom, Qt::AlignLeft}) {
            auto* axis = new QValueAxis;
            axis->setRange(0, extent);
            axis->hide();
            chart_->addAxis(axis, side);
        }
        chart_->resize(extent, extent);
        chart_->setPlotArea({0, 0, extent, extent});
        chart_->layout()->activate();
    }

    static std::shared_ptr<Scene> shared() {
        static std::weak_ptr<Scene> known;
        std::shared_ptr<Scene> scene = known.expired() ? std::make_shared<Scene>() : known.lock();
        known = scene;
        return scene;
    }

    void paint(QPainter& painter, const PlotGeometry& geometry, const Theme& colours) {
        // PlotFrame paints over the outer part of this margin, and so over the lines along its
        // edge.
        box_ = geometry.area().adjusted(-8, -8, 8, 8);
        areas_.used = lines_.used = markers_.used = 0;
        for (const PlotGeometry::Placed& placed : geometry.placed()) {
            addSeries(geometry, placed, colours);
        }
        areas_.hideUnused();
        lines_.hideUnused();
        markers_.hideUnused();
        render(&painter, box_, box_);
    }

private:
    static constexpr double extent = 1 << 22;

    template <class Kind>
    struct Pool {
        double level; ///< Its series are drawn over those of a lower level.
        QList<Kind*> series;
        qsizetype used = 0;

        void hideUnused() const {
            for (Kind* each : series.mid(used)) {
                each->hide();
            }
        }
    };

    template <class Kind>
    Kind& borrow(Pool<Kind>& pool) {
        if (pool.used == pool.series.size()) {
            auto* series = pool.series.emplace_back(new Kind);
            if constexpr (std::is_same_v<Kind, QAreaSeries>) {
                series->setUpperSeries(new QLineSeries(series));
                series->setLowerSeries(new QLineSeries(series));
            }
            const QList<QGraphicsItem*> before = chart_->childItems();
            chart_->addSeries(series);
            for (QAbstractAxis* axis : chart_->axes()) {
                series->attachAxis(axis);
            }
            for (QGraphicsItem* item : chart_->childItems()) {
                if (!before.contains(item)) {
                    item->setZValue(pool.level);
                }
            }
        }
        pool.series[pool.used]->show();
        return *pool.series[pool.used++];
    }

    /// The chart's y axis points up.
    static QList<QPointF> flipped(QList<QPointF> pixels) {
        for (QPointF& point : pixels) {
            point.setY(extent - point.y());
        }
        return pixels;
    }

    void addArea(const QList<QPointF>& upper, const QList<QPointF>& lower, const QColor& fill) {
        if (upper.isEmpty() || lower.isEmpty()) {
            return;
        }
        QAreaSeries& area = borrow(areas_);
        area.setPen(Qt::NoPen);
        area.setBrush(fill);
        area.lowerSeries()->replace(flipped(confinedTo(box_, lower)));
        area.upperSeries()->replace(flipped(confinedTo(box_, upper)));
    }

    void addSeries(const PlotGeometry& geometry, const PlotGeometry::Placed& placed,
                   const Theme& colours) {
        using enum Series::Kind;
        const Series& series = placed.series;
        const QColor colour = colours.series(series.style);
        if (series.kind == Bars) {
            const QList<QPointF> outline = geometry.barOutline(placed);
            addArea(outline, outline.isEmpty() ? outline : QList{outline.front(), outline.back()},
                    withAlpha(colour, 0.85));
            return;
        }
        if (series.hasRange() && series.kind != Points) {
            addArea(geometry.trace(series, series.high), geometry.trace(series, series.low),
                    withAlpha(colour, series.kind == Stack ? 0.4 : 0.2));
        }
        QList<QPointF> points = geometry.trace(series, series.heights());
        if (series.kind != Points && points.size() > 1) {
            QLineSeries& line = borrow(lines_);
            line.setPen(colours.seriesPen(series.style, series.dashes));
            line.replace(flipped(confinedTo(box_, points)));
        }
        if (series.kind == Points || series.kind == MarkedLine || points.size() == 1) {
            constexpr std::array shapes{
                QScatterSeries::MarkerShapeCircle, QScatterSeries::MarkerShapeRectangle,
                QScatterSeries::MarkerShapeTriangle, QScatterSeries::MarkerShapeRotatedRectangle};
            points.removeIf([this](QPointF point) { return !box_.contains(point); });
            QScatterSeries& markers = borrow(markers_);
            markers.setMarkerShape(shapes[series.style % shapes.size()]);
            markers.setMarkerSize(9);
            markers.setBrush(colour);
            markers.setPen(QPen(colours.background, 0.8));
            markers.replace(flipped(points));
        }
    }

    QChart* chart_ = new QChart;
    QRectF box_;
    Pool<QAreaSeries> areas_{1};
    Pool<QLineSeries> lines_{2};
    Pool<QScatterSeries> markers_{3};
};

void PlotChart::paint(QPainter& painter, QSizeF size, const QFont& font, const Theme& colours,
                      PlotGeometry& geometry) {
    scene_ = Scene::shared();
    // Sizes in pixels keep the layout the same on the screen, in SVG and in PDF.
    frame_ = PlotFrame(geometry, size, QFontInfo(font).pixelSize());
    geometry.setArea(frame_.area());
    paintPlot(painter, geometry, frame_, colours,
              [&](QPainter& target) { scene_->paint(target, geometry, colours); });
}

Exportable PlotChart::figure(PlotGeometry geometry, QSizeF size, const QFont& font) {
    const PlotFrame frame = PlotFrame::withEveryName(geometry, size, QFontInfo(font).pixelSize());
    geometry.setArea(frame.area());
    const auto series = recorded(
        [&](QPainter& painter) { Scene::shared()->paint(painter, geometry, printTheme()); });
    const Plot& plot = geometry.plot();
    return {plot.title.isEmpty() ? "chart" : plot.title, frame.size().toSize(),
            [=](QPainter& painter) { paintPlot(painter, geometry, frame, printTheme(), series); },
            [plot] { return toCsv(std::span(&plot, 1)); }};
}

} // namespace tightrope::ui
