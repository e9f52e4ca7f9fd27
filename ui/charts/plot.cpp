#include "ui/charts/plot.h"

#include <QLocale>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope::ui {

namespace {

QString csvNumber(const std::vector<double>& values, std::size_t index) {
    if (index >= values.size() || !std::isfinite(values[index])) {
        return {};
    }
    return QString::number(values[index], 'g', QLocale::FloatingPointShortest);
}

QString titleOr(const Axis& axis, const char* fallback) {
    return csvText(axis.title.isEmpty() ? QString(fallback) : axis.title);
}

} // namespace

Series histogram(QString name, std::span<const double> values, double from, double to, int bins) {
    Series bars{.name = std::move(name), .kind = Series::Kind::Bars};
    const double width = to > from ? (to - from) / bins : 1;
    for (int bin = 0; bin < bins; ++bin) {
        bars.add(from + (bin + 0.5) * width, 0);
    }
    for (const double value : values) {
        if (value >= from && value <= to) {
            bars.y[std::min(bins - 1, static_cast<int>((value - from) / width))] += 1;
        }
    }
    return bars;
}

std::vector<int> reducedIndices(std::span<const double> values, int limit) {
    const auto count = std::ssize(values);
    std::vector<int> kept;
    if (count <= limit) {
        kept.resize(count);
        std::iota(kept.begin(), kept.end(), 0);
        return kept;
    }
    const int buckets = std::max(1, limit / 2 - 1);
    kept = {0, static_cast<int>(count - 1)};
    for (int bucket = 0; bucket < buckets; ++bucket) {
        const auto [lowest, highest] =
            std::minmax_element(values.begin() + count * bucket / buckets,
                                values.begin() + count * (bucket + 1) / buckets);
        kept.push_back(static_cast<int>(lowest - values.begin()));
        kept.push_back(static_cast<int>(highest - values.begin()));
    }
    std::ranges::sort(kept);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    return kept;
}

QString csvText(const QString& text) {
    QString field = text;
    if (!field.isEmpty() && QStringLiteral("=+-@\t\r").contains(field.front())) {
        field.prepend('\'');
    }
    if (std::ranges::any_of(field,
                            [](QChar c) { return QStringLiteral(",;\"\r\n").contains(c); })) {
        field = '"' + field.replace('"', QStringLiteral("\"\"")) + '"';
    }
    return field;
}

QString toCsv(const Plot& plot) {
    const bool ranges = std::ranges::any_of(plot.series, &Series::hasRange);
    QString csv = "series," + titleOr(plot.x, "x") + ',' + titleOr(plot.y, "y");
    csv += ranges ? ",low,high\n" : "\n";
    for (const Series& series : plot.series) {
        for (std::size_t index = 0; index < series.x.size(); ++index) {
            const QString x = plot.x.categories.isEmpty()
                                  ? csvNumber(series.x, index)
                                  : csvText(plot.x.categories.value(qRound(series.x[index])));
            csv += csvText(series.name) + ',' + x + ',' + csvNumber(series.y, index);
            if (ranges) {
                csv += ',' + csvNumber(series.low, index) + ',' + csvNumber(series.high, index);
            }
            csv += '\n';
        }
    }
    return csv;
}

} // namespace tightrope::ui
