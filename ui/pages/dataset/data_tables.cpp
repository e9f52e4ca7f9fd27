#include "ui/pages/dataset/data_tables.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <algorithm>

namespace tightrope::ui {

QString describeData(DataKind kind, const DataSummary& summary) {
    QStringList parts;
    if (kind == DataKind::MultiLabel) {
        parts = {countOf(summary.examples, "multi-label example")};
    } else if (kind == DataKind::Sequences) {
        parts = {countOf(summary.examples, "sequence"), countOf(summary.rows, "item")};
    } else if (kind == DataKind::Graphs) {
        parts = {countOf(summary.examples, "graph"), countOf(summary.rows, "node"),
                 countOf(summary.edges, "edge")};
    } else {
        parts = {countOf(summary.examples, "example")};
    }
    if (summary.features > 0) {
        parts.append(countOf(summary.features, kind == DataKind::Outputs ? "part" : "feature"));
    }
    if (kind != DataKind::Outputs) {
        parts.append(countOf(std::ssize(summary.labels), "label"));
    }
    return parts.join(", ");
}

Results columnResults(const DataSummary& summary) {
    Results results{.title = "Features",
                    .columns = {{"Feature"},
                                {"Mean"},
                                {"Deviation", "The population's standard deviation."},
                                {"Least"},
                                {"Most"},
                                {"Non-zero", "The rows in which it is not 0."},
                                {"Missing", "Training fills these in with the mean."}},
                    .hint =
                        "There are no feature columns. Raw text gets word features in training."};
    for (const ColumnSummary& column : summary.columns) {
        results.rows.push_back({{toQt(column.name)},
                                numberCell(column.mean),
                                numberCell(column.deviation),
                                numberCell(column.least),
                                numberCell(column.most),
                                countCell(column.nonZero),
                                countCell(column.missing)});
    }
    return results;
}

Plot labelPlot(const DataSummary& summary) {
    Plot plot{.title = "How often each label occurs",
              .y = {.title = "Count", .whole = true},
              .hint = "This data has no labels to count."};
    Series bars{.kind = Series::Kind::Bars};
    for (const LabelSummary& label : summary.labels) {
        bars.add(static_cast<double>(bars.x.size()), static_cast<double>(label.count));
        plot.x.categories.append(toQt(label.name));
    }
    plot.series = {bars};
    return plot;
}

} // namespace tightrope::ui
