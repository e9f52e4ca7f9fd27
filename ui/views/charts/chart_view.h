#pragma once

#include "ui/views/charts/plot.h"
#include "ui/views/figure_export.h"

#include <QWidget>

#include <memory>

namespace tightrope::ui {

class PlotPainter;
struct PlotView;

/// Shows a Plot. Dragging zooms and a double-click resets; a click on the legend hides a series;
/// the arrow keys step through the points; the context menu has log axes and export.
class ChartView : public QWidget {
    Q_OBJECT
public:
    explicit ChartView(QWidget* parent = nullptr);
    ~ChartView() override;

    /// Cheap enough for live updates. The zoom, the log axes and the hidden series stay.
    void setPlot(Plot plot);
    const Plot& plot() const { return plot_; }
    /// Marks a position on the x axis, such as the iterate being shown.
    void setCursorAt(std::optional<double> x);
    void setLogarithmic(Qt::Orientation axis, bool logarithmic);
    bool isLogarithmic(Qt::Orientation axis) const;
    void resetZoom();
    /// Where a point of the plot lies in the widget, as last painted.
    QPointF positionOf(double x, double y) const;
    /// The chart as it is now, on white.
    Figure figure() const;

    /// Makes the charts share a crosshair, and the zoom and scale of their x axes.
    static void link(const QList<ChartView*>& charts);

    QSize sizeHint() const override { return {420, 260}; }
    QSize minimumSizeHint() const override { return {200, 150}; }

signals:
    /// A click in the plot area, in the axes' units.
    void clicked(double x, double y);
    /// The point nearest to a click, or the one reached by the arrow keys.
    void pointClicked(int series, int index);
    /// A click on the point itself, or Enter at the crosshair: for whatever leaves the chart.
    void pointActivated(int series, int index);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void refresh();
    void shareView();
    void shareCrosshair(std::optional<double> x);
    void zoomTo(const QRectF& pixels);
    void clickAt(QPointF pixels);
    void stepCursor(int steps);
    void activateHighest();
    void paintReadout(QPainter& painter) const;

    Plot plot_;
    std::unique_ptr<PlotView> view_;
    std::unique_ptr<PlotPainter> painter_;
    QPixmap picture_; ///< The plot without crosshair or cursor; null when out of date.
    std::shared_ptr<QList<ChartView*>> linked_;
    std::optional<double> cursor_;
    std::optional<double> crosshair_;
    std::optional<QPointF> pressedAt_;
    std::optional<QRectF> dragged_;
};

} // namespace tightrope::ui
