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
            chart->setMinimumHeight(14 * fontMetrics().height());
            connect(chart, &ChartView::pointClicked, this, [this, chart](int series, int index) {
                emit picked(chart->plot().series[series].x[index]);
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
    const int fitting = std::clamp(width() / (20 * fontMetrics().height()), 1, 3);
    const int rows = (count + fitting - 1) / fitting;
    columns_ = (count + rows - 1) / rows;
    for (int index = 0; index < charts_.size(); ++index) {
        grid_->removeWidget(charts_[index]);
        grid_->addWidget(charts_[index], index / columns_, index % columns_);
    }
}

void ChartGrid::resizeEvent(QResizeEvent* event) {
    arrange();
    QScrollArea::resizeEvent(event);
}

Figure ChartGrid::figure(const QString& title) const {
    std::vector<Figure> parts;
    std::vector<Plot> plots;
    QSize each;
    for (const ChartView* chart : charts_) {
        parts.push_back(chart->figure());
        plots.push_back(chart->plot());
        each = each.expandedTo(parts.back().size);
    }
    const int columns = columns_;
    const int rows = (static_cast<int>(parts.size()) + columns - 1) / columns;
    const auto paint = [parts, each, columns](QPainter& painter) {
        for (int index = 0; index < std::ssize(parts); ++index) {
            const QPoint corner(index % columns * each.width(), index / columns * each.height());
            painter.save();
            painter.translate(corner);
            parts[index].paint(painter);
            painter.restore();
        }
    };
    return {title, {each.width() * columns, each.height() * rows}, paint, [plots] {
                return toCsv(plots);
            }};
}

} // namespace tightrope::ui
