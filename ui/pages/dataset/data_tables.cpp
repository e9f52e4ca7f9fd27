#include "ui/pages/dataset/data_tables.h"

#include "ui/support/labels.h"

namespace tightrope::ui {

QString describeData(DataKind kind, const DataSummary& summary) {
    QStringList parts;
    if (kind == DataKind::MultiLabel) {
        parts = {Tr::tr("%Ln multi-label example(s)", "", summary.examples)};
    } else if (kind == DataKind::Sequences) {
        parts = {Tr::tr("%Ln sequence(s)", "", summary.examples),
                 Tr::tr("%Ln item(s)", "", summary.rows)};
    } else if (kind == DataKind::Graphs) {
        parts = {Tr::tr("%Ln graph(s)", "", summary.examples),
                 Tr::tr("%Ln node(s)", "", summary.rows), Tr::tr("%Ln edge(s)", "", summary.edges)};
    } else {
        parts = {Tr::tr("%Ln example(s)", "", summary.examples)};
    }
    if (summary.features > 0) {
        parts.append(kind == DataKind::Outputs ? Tr::tr("%Ln part(s)", "", summary.features)
                                               : Tr::tr("%Ln feature(s)", "", summary.features));
    }
    if (kind != DataKind::Outputs) {
        parts.append(Tr::tr("%Ln label(s)", "", std::ssize(summary.labels)));
    }
    return parts.join(", ");
}

Results columnResults(const DataSummary& summary) {
    Results results{
        .title = Tr::tr("Features"),
        .columns = {{Tr::tr("Feature")},
                    {Tr::tr("Mean")},
                    {Tr::tr("Deviation"), Tr::tr("The population's standard deviation.")},
                    {Tr::tr("Least")},
                    {Tr::tr("Most")},
                    {Tr::tr("Non-zero"), Tr::tr("The rows in which it is not 0.")},
                    {Tr::tr("Missing"), Tr::tr("Training fills these in with the mean.")}},
        .hint = Tr::tr("There are no feature columns. Raw text gets word features in training.")};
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
    Plot plot{.title = Tr::tr("How often each label occurs in the training data"),
              .y = {.title = Tr::tr("Count"), .whole = true},
              .hint = Tr::tr("This data has no labels to count.")};
    Series bars{.kind = Series::Kind::Bars};
    for (const LabelSummary& label : summary.labels) {
        bars.add(static_cast<double>(bars.x.size()), static_cast<double>(label.count));
        plot.x.categories.append(toQt(label.name));
    }
    if (!bars.y.empty()) {
        // One very common label, such as a tagger's O, would flatten all the others.
        std::vector<double> counts = bars.y;
        std::ranges::sort(counts);
        plot.y.logarithmic = counts.back() > 30 * counts[counts.size() / 2];
    }
    plot.series = {bars};
    return plot;
}

} // namespace tightrope::ui
