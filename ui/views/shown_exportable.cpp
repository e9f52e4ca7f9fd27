#include "ui/views/shown_exportable.h"

#include "ui/views/canvas/graph_view.h"
#include "ui/views/charts/chart_grid.h"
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

std::optional<Exportable> shownExportable(const QWidget& panel, const QString& title) {
    for (const bool focused : {true, false}) {
        if (const auto* grid = visibleView<ChartGrid>(panel, focused)) {
            return grid->exportable(title);
        }
        if (const auto* canvas = visibleView<GraphView>(panel, focused)) {
            return canvas->exportable(title);
        }
        if (const auto* drawing = visibleView<ExportableView>(panel, focused)) {
            return drawing->exportable();
        }
        if (const auto* table = visibleView<ResultTable>(panel, focused)) {
            return table->exportable();
        }
    }
    return std::nullopt;
}

} // namespace tightrope::ui
