#include "ui/views/charts/plot_chart.h"

#include "ui/support/labels.h"
#include "ui/views/charts/plot_annotations.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>

namespace tightrope::ui {
namespace {

/// Qt Charts reads every name as markup.
QString asMarkup(const QString& text) {
    return text.toHtmlEscaped();
}

} // namespace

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
        // Attached, the legend has one row and cuts the names short. Detached, it wraps.
        chart_->legend()->detachFromChart();
        chart_->legend()->setMarkerShape(QLegend::MarkerShapeFromSeries);
        chart_->legend()->layout()->setContentsMargins(0, 0, 0, 0);
        surround_->setPen(Qt::NoPen);
        surround_->setZValue(surroundLevel);
    }

    /// Returns the plot area.
    QRectF show(const PlotGeometry& geometry, QSizeF size, QFont font, const Theme& colours) {
        font.setPixelSize(QFontInfo(font).pixelSize());
        chart_->setTitleFont(boldFont(font));
        font.setPixelSize(qRound(0.92 * font.pixelSize()));
        chart_->setTitleBrush(colours.ink(1));
        chart_->setTitle(asMarkup(geometry.plot().title));
        chart_->legend()->setFont(font);
        showSeries(geometry, colours);
        const double legendHeight = placeLegend(size);
        chart_->setMargins({2, 4, 14, static_cast<int>(legendHeight) + 2});

        const QFontMetricsF metrics(font);
        const QSizeF room =
            size - QSizeF(4 * metrics.height(), 4 * metrics.height() + legendHeight);
        showAxis(*x_, geometry.x(), geometry.x().ticksAcross(room.width(), metrics), font, colours);
        showAxis(*y_, geometry.y(),
                 geometry.y().ticks(std::min(9, qRound(room.height() / (2 * metrics.height())))),
                 font, colours);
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

    QList<QGraphicsTextItem*> legendTexts() const {
        QList<QGraphicsTextItem*> texts;
        for (QGraphicsItem* item : items()) {
            auto* text = qgraphicsitem_cast<QGraphicsTextItem*>(item);
            if (text != nullptr && text->isVisible() && chart_->legend()->isAncestorOf(text)) {
                texts << text;
            }
        }
        return texts;
    }

private:
    /// Below everything that Qt Charts draws, apart from the series.
    static constexpr double surroundLevel = -10;

    /// Puts the legend along the bottom, and returns the height that its rows take.
    double placeLegend(QSizeF size) {
        QLegend& legend = *chart_->legend();
        legend.setGeometry({{4, 0}, size - QSizeF(8, 0)});
        legend.layout()->invalidate();
        legend.layout()->activate();
        double height = 0;
        for (const QGraphicsTextItem* text : legendTexts()) {
            height = std::max(height, text->sceneBoundingRect().bottom() + 2);
        }
        legend.setY(size.height() - height);
        return height;
    }

    static void showAxis(QCategoryAxis& axis, const Scale& scale, const std::vector<Tick>& ticks,
                         const QFont& font, const Theme& colours) {
        for (const QString& label : axis.categoriesLabels()) {
            axis.remove(label);
        }
        axis.setStartValue(-1);
        for (const Tick& tick : ticks) {
            // Two ticks may not have the same label, so each gets a comment that is not shown.
            axis.append(asMarkup(tick.label) + QString("<!--%1-->").arg(axis.count()),
                        std::clamp(tick.share, 0.0, 1.0));
        }
        axis.setRange(0, 1);
        axis.setTitleText(asMarkup(scale.title()));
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

    /// The last Qt series that it adds is the one for the legend.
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
            markers.setMarkerShape(
                shapes[(series.style + std::max(0, series.dashes)) % shapes.size()]);
            markers.setMarkerSize(9);
            markers.setBrush(colour);
            markers.setPen(QPen(colours.background, 0.8));
            markers.replace(points);
        }
    }

    void showSeries(const PlotGeometry& geometry, const Theme& colours) {
        used_ = 0;
        std::map<qsizetype, const PlotGeometry::Placed*> listed;
        for (const PlotGeometry::Placed& placed : geometry.placed()) {
            addSeries(geometry, placed, colours);
            listed[used_ - 1] = &placed;
        }
        while (chart_->series().size() > used_) {
            dropLastSeries();
        }
        for (qsizetype index = 0; index < used_; ++index) {
            QLegendMarker& marker = *chart_->legend()->markers(chart_->series()[index]).first();
            const QString name = listed.contains(index) ? listed[index]->series.name : QString();
            marker.setVisible(!name.isEmpty());
            if (!name.isEmpty()) {
                marker.setLabel(listed[index]->hidden ? "<s>" + asMarkup(name) + "</s>"
                                                      : asMarkup(name));
                marker.setLabelBrush(colours.ink(listed[index]->hidden ? 0.4 : 0.9));
            }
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
    const QRectF whole({}, size);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(whole, colours.background);
    geometry.setArea(scene_->show(geometry, size, font, colours));
    paintBackdrop(painter, geometry, colours);
    scene_->render(&painter, whole, whole);
    paintAnnotations(painter, geometry, font, colours);
    painter.restore();
}

QString PlotChart::legendEntryAt(QPointF pixels) const {
    constexpr QMarginsF withMarker(24, 0, 0, 0);
    for (const QGraphicsTextItem* text :
         scene_ ? scene_->legendTexts() : QList<QGraphicsTextItem*>()) {
        if ((text->sceneBoundingRect() + withMarker).contains(pixels)) {
            return text->toPlainText();
        }
    }
    return {};
}

} // namespace tightrope::ui
