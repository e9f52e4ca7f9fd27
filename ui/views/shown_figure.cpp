#include "ui/views/shown_figure.h"

#include "ui/views/canvas/graph_view.h"
#include "ui/views/charts/chart_grid.h"
#include "ui/views/charts/picture.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

namespace {

template <class View>
const View* visibleView(const QWidget& panel, bool focused) {
    for (const View* view : panel.findChildren<View*>()) {
        if (view->isVisible() && (view->hasFocus() || !focused)) {
            return view;
        }
    }
    return nullptr;
}

} // namespace

std::optional<Figure> shownFigure(const QWidget& panel, const QString& title) {
    for (const bool focused : {true, false}) {
        if (const auto* grid = visibleView<ChartGrid>(panel, focused)) {
            return grid->figure(title);
        }
        if (const auto* canvas = visibleView<GraphView>(panel, focused)) {
            return canvas->figure(title);
        }
        if (const auto* picture = visibleView<Picture>(panel, focused)) {
            return picture->figure();
        }
        if (const auto* chart = visibleView<ChartView>(panel, focused)) {
            return chart->figure();
        }
        if (const auto* table = visibleView<ResultTable>(panel, focused)) {
            return table->figure();
        }
    }
    return std::nullopt;
}

} // namespace tightrope::ui
