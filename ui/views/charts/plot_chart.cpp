#include "ui/views/charts/plot_chart.h"

#include "ui/support/labels.h"
#include "ui/views/charts/plot_annotations.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QScatterSeries>

namespace tightrope::ui {
/// Qt Charts reads every title and label as markup, so each is escaped on its way in.
class PlotChart::Scene : public QGraphicsScene {
public:
    Scene() {
        setItemIndexMethod(NoIndex);
        addItem(chart_);
        chart_->setBackgroundVisible(false);
        chart_->layout()->setContentsMargins(0, 0, 0, 0);
        chart_->setMinimumSize(1, 1);
        chart_->addAxis(x_, Qt::AlignBottom);
        chart_->addAxis(y_, Qt::AlignLeft);
        for (QCategoryAxis* axis : {x_, y_}) {
            axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
            axis->setTruncateLabels(false);
        }
        x_->setGridLineVisible(false);
        y_->setLineVisible(false);
        chart_->legend()->hide();
        surround_->setPen(Qt::NoPen);
        surround_->setZValue(surroundLevel);
    }

    /// Returns the plot area.
    QRectF show(const PlotGeometry& geometry, QSizeF size, const QFont& titleFont,
                const QFont& font, const Theme& colours) {
        chart_->setTitleFont(titleFont);
        chart_->setTitleBrush(colours.text);
        chart_->setTitle(geometry.plot().title.toHtmlEscaped());
        used_ = 0;
        for (const PlotGeometry::Placed& placed : geometry.placed()) {
            addSeries(geometry, placed, colours);
        }
        while (chart_->series().size() > used_) {
            dropLastSeries();
        }

        const QFontMetricsF metrics(font);
        const QSizeF room = size - QSizeF(4, 4) * metrics.height();
        const std::vector<Tick> ticks = geometry.x().ticksAcross(room.width(), metrics);
        showAxis(*x_, geometry.x(), ticks, font, colours);
        showAxis(*y_, geometry.y(),
                 geometry.y().ticks(std::min(9, qRound(room.height() / (2 * metrics.height())))),
                 font, colours);
        const bool upright = geometry.x().needsUprightNames(room.width(), metrics);
        x_->setLabelsAngle(upright ? -90 : 0);
        // QChart gives an axis at most this share of its height, so longer names need a margin.
        constexpr double axisShare = 0.4;
        double overflow = 0;
        for (const Tick& tick : upright ? ticks : std::vector<Tick>()) {
            overflow = std::max(overflow,
                                metrics.horizontalAdvance(tick.label) - axisShare * room.height());
        }
        chart_->setMargins({2, 4, 14, qRound(overflow / (1 - axisShare))});
        y_->setGridLineVisible(!geometry.plot().raster);
        chart_->setGeometry({{}, size});
        chart_->layout()->activate();

        // Qt's SVG writer ignores clipping, so whatever leaves the plot area is painted over.
        QPainterPath outside;
        outside.addRect({{}, size});
        outside.addRect(chart_->plotArea().adjusted(-5, -5, 5, 5));
        surround_->setPath(outside);
        surround_->setBrush(colours.background);
        return chart_->plotArea();
    }

private:
    /// Below everything that Qt Charts draws, apart from the series.
    static constexpr double surroundLevel = -10;

    static void showAxis(QCategoryAxis& axis, const Scale& scale, const std::vector<Tick>& ticks,
                         const QFont& font, const Theme& colours) {
        for (const QString& label : axis.categoriesLabels()) {
            axis.remove(label);
        }
        axis.setStartValue(-1);
        for (const Tick& tick : ticks) {
            // Two ticks may not have the same label, so each gets a comment that is not shown.
            axis.append(tick.label.toHtmlEscaped() + QString("<!--%1-->").arg(axis.count()),
                        std::clamp(tick.share, 0.0, 1.0));
        }
        axis.setRange(0, 1);
        axis.setTitleText(scale.title().toHtmlEscaped());
        axis.setTitleFont(font);
        axis.setLabelsFont(font);
        axis.setTitleBrush(colours.ink(0.72));
        axis.setLabelsBrush(colours.ink(0.72));
        axis.setLinePenColor(colours.ink(0.4));
        axis.setGridLineColor(withAlpha(colours.ink(1), 0.1));
    }

    /// Making a series is slow, so those of the last painting are used again while they fit.
    template <class Kind>
    Kind& nextSeries() {
        while (used_ < chart_->series().size() && !qobject_cast<Kind*>(chart_->series()[used_])) {
            dropLastSeries();
        }
        if (used_ == chart_->series().size()) {
            auto* series = new Kind;
            if constexpr (std::is_same_v<Kind, QAreaSeries>) {
                series->setUpperSeries(new QLineSeries(series));
                series->setLowerSeries(new QLineSeries(series));
            }
            const QList<QGraphicsItem*> before = chart_->childItems();
            chart_->addSeries(series);
            series->attachAxis(x_);
            series->attachAxis(y_);
            for (QGraphicsItem* item : chart_->childItems()) {
                if (!before.contains(item)) {
                    item->setZValue(surroundLevel - (std::is_same_v<Kind, QAreaSeries> ? 2 : 1));
                }
            }
        }
        return *static_cast<Kind*>(chart_->series()[used_++]);
    }

    void dropLastSeries() {
        QAbstractSeries* last = chart_->series().last();
        chart_->removeSeries(last);
        delete last;
    }

    void addArea(const QList<QPointF>& upper, const QList<QPointF>& lower, const QColor& fill) {
        auto& area = nextSeries<QAreaSeries>();
        area.setPen(Qt::NoPen);
        area.setBrush(fill);
        area.lowerSeries()->replace(lower);
        area.upperSeries()->replace(upper);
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
        const QList<QPointF> points = geometry.trace(series, series.heights());
        if (series.kind != Points) {
            auto& line = nextSeries<QLineSeries>();
            line.setPen(colours.seriesPen(series.style, series.dashes));
            line.replace(points);
        }
        if (series.kind == Points || series.kind == MarkedLine || points.size() == 1) {
            constexpr std::array shapes{
                QScatterSeries::MarkerShapeCircle, QScatterSeries::MarkerShapeRectangle,
                QScatterSeries::MarkerShapeTriangle, QScatterSeries::MarkerShapeRotatedRectangle};
            auto& markers = nextSeries<QScatterSeries>();
            markers.setMarkerShape(shapes[series.style % shapes.size()]);
            markers.setMarkerSize(9);
            markers.setBrush(colour);
            markers.setPen(QPen(colours.background, 0.8));
            markers.replace(points);
        }
    }

    QChart* chart_ = new QChart;
    QCategoryAxis* x_ = new QCategoryAxis;
    QCategoryAxis* y_ = new QCategoryAxis;
    QGraphicsPathItem* surround_ = new QGraphicsPathItem(chart_);
    qsizetype used_ = 0; ///< How many of the chart's series this painting has filled.
};

PlotChart::PlotChart() = default;
PlotChart::~PlotChart() = default;

void PlotChart::paint(QPainter& painter, QSizeF size, const QFont& font, const Theme& colours,
                      PlotGeometry& geometry) {
    if (!scene_) {
        scene_ = std::make_unique<Scene>(); // Most of a page's charts are never shown.
    }
    // Sizes in pixels keep the layout the same on the screen, in SVG and in PDF.
    QFont small = font;
    small.setPixelSize(QFontInfo(font).pixelSize());
    const QFont titleFont = boldFont(small);
    small.setPixelSize(small.pixelSize() - 1);
    const QRectF above({}, size - QSizeF(0, legend_.layOut(geometry, size, QFontMetricsF(small))));
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(small);
    painter.fillRect(QRectF({}, size), colours.background);
    geometry.setArea(scene_->show(geometry, above.size(), titleFont, small, colours));
    paintBackdrop(painter, geometry, colours);
    scene_->render(&painter, above, above);
    painter.fillRect(QRectF(above.bottomLeft(), QPointF(size.width(), size.height())),
                     colours.background);
    paintAnnotations(painter, geometry, colours);
    legend_.paint(painter, geometry, colours);
    painter.restore();
}

} // namespace tightrope::ui
