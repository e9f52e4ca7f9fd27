#pragma once

#include "ui/views/charts/plot_chart.h"
#include "ui/views/charts/plot_edits.h"
#include "ui/views/exportable_view.h"

#include <map>
#include <memory>

namespace tightrope::ui {

/// Shows a Plot. Dragging zooms and a double-click resets; a click on the legend hides a series;
/// the arrow keys step through the points; the context menu has log axes, editing and export.
class ChartView : public ExportableView {
    Q_OBJECT
public:
    ChartView();
    ~ChartView() override;

    /// Cheap enough for live updates. The zoom, the log axes and the hidden series stay, and so do
    /// the user's edits whenever the plot has the same title and x axis.
    void setPlot(Plot plot);
    /// With the user's edits.
    const Plot& plot() const { return geometry_.plot(); }
    /// Marks a position on the x axis, such as the iterate being shown.
    void setCursorAt(std::optional<double> x);
    void setLogarithmic(Qt::Orientation axis, bool logarithmic);
    bool isLogarithmic(Qt::Orientation axis) const;
    void resetZoom();
    /// Where a point of the plot lies in the widget, as last painted.
    QPointF positionOf(double x, double y) const { return geometry_.toPixels(x, y); }
    Exportable exportable() const override;

    /// Makes the charts share a crosshair, and the zoom and scale of their x axes.
    static void link(const QList<ChartView*>& charts);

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
    void fillMenu(QMenu& menu) override;

private:
    /// Brings the picture up to date with the plot, the edits and the view.
    void replot();
    void askToEdit();
    bool isBlank() const;
    /// The index of the series' point that lies nearest to `x`; -1 if none is on the scale.
    int nearestIndex(const Series& series, double x) const;
    void shareView();
    void shareCrosshair(std::optional<double> x);
    void zoomTo(const QRectF& pixels);
    void clickAt(QPointF pixels);
    void stepCursor(int steps);
    void activateHighest();
    void paintReadout(QPainter& painter) const;

    Plot given_;
    std::map<QStringList, PlotEdits> edits_; ///< By the titles of the plot and of its x axis.
    PlotView view_;
    PlotGeometry geometry_;
    PlotChart chart_;
    QPixmap picture_; ///< The plot without crosshair or cursor; null when out of date.
    std::shared_ptr<QList<ChartView*>> linked_;
    std::optional<double> cursor_;
    std::optional<double> crosshair_;
    std::optional<QPointF> pressedAt_;
    std::optional<QRectF> dragged_;
};

} // namespace tightrope::ui
