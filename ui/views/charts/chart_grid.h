#pragma once

#include "ui/views/charts/chart_view.h"

#include <QScrollArea>

class QGridLayout;

namespace tightrope::ui {

/// Charts on one x axis, linked, in as many columns as fit.
class ChartGrid : public QScrollArea {
    Q_OBJECT
public:
    explicit ChartGrid(QWidget* parent = nullptr);

    void setPlots(std::vector<Plot> plots);
    void setCursorAt(std::optional<double> x);
    const QList<ChartView*>& charts() const { return charts_; }
    /// Every chart side by side in one drawing.
    Exportable exportable(const QString& title) const;

signals:
    /// The x of the point that was clicked in any of the charts.
    void picked(double x);
    /// A click on a point itself, or Enter there.
    void activated(int chart, int series, double x);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();

    QGridLayout* grid_;
    QList<ChartView*> charts_;
    int columns_ = 1;
};

} // namespace tightrope::ui
