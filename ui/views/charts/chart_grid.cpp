#include "ui/views/charts/chart_grid.h"

#include <QGridLayout>
#include <QPainter>

#include <algorithm>

namespace tightrope::ui {

ChartGrid::ChartGrid(QWidget* parent) : QScrollArea(parent) {
    setWidget(new QWidget);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    grid_ = new QGridLayout(widget());
    grid_->setContentsMargins({});
    grid_->setSpacing(6);
}

void ChartGrid::setPlots(std::vector<Plot> plots) {
    if (charts_.size() != std::ssize(plots)) {
        while (charts_.size() > std::ssize(plots)) {
            delete charts_.takeLast();
        }
        while (charts_.size() < std::ssize(plots)) {
            auto* chart = new ChartView;

            connect(chart, &ChartView::pointClicked, this, [this, chart](int series, int index) {
                emit picked(chart->plot().series[series].x[index]);
            });
            connect(chart, &ChartView::pointActivated, this, [this, chart](int series, int index) {
                emit activated(static_cast<int>(charts_.indexOf(chart)), series,
                               chart->plot().series[series].x[index]);
            });
            charts_.append(chart);
        }
        ChartView::link(charts_);
        arrange();
    }
    for (int index = 0; index < charts_.size(); ++index) {
        charts_[index]->setPlot(std::move(plots[index]));
    }
}

void ChartGrid::setCursorAt(std::optional<double> x) {
    for (ChartView* chart : charts_) {
        chart->setCursorAt(x);
    }
}

void ChartGrid::arrange() {
    const int count = std::max(1, static_cast<int>(charts_.size()));
    const int fitting = std::clamp(width() / (18 * fontMetrics().height()), 1, 3);
    const int rows = (count + fitting - 1) / fitting;
    columns_ = (count + rows - 1) / rows;
    for (int index = 0; index < charts_.size(); ++index) {
        // Two rows are squeezed so as not to scroll. More would scroll anyway.
        charts_[index]->setMinimumHeight((rows > 2 ? 15 : 12) * fontMetrics().height());
        grid_->removeWidget(charts_[index]);
        grid_->addWidget(charts_[index], index / columns_, index % columns_);
    }
}

void ChartGrid::resizeEvent(QResizeEvent* event) {
    arrange();
    QScrollArea::resizeEvent(event);
}

Exportable ChartGrid::exportable(const QString& title) const {
    std::vector<Exportable> parts;
    std::vector<Plot> plots;
    for (const ChartView* chart : charts_) {
        if (Exportable part = chart->exportable(); part.paint) {
            parts.push_back(std::move(part));
            plots.push_back(chart->plot());
        }
    }
    Exportable whole = tiled(title, parts, columns_);
    whole.csv = [plots] { return toCsv(plots); };
    return parts.empty() ? Exportable() : whole;
}

} // namespace tightrope::ui
