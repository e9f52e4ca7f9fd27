#include "ui/views/charts/plot.h"

#include <tightrope/io/text/csv_writer.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope::ui {

namespace {

std::optional<double> finiteAt(const std::vector<double>& values, std::size_t index) {
    const bool finite = index < values.size() && std::isfinite(values[index]);
    return finite ? std::optional(values[index]) : std::nullopt;
}

std::string titleOr(const Axis& axis, const char* fallback) {
    return axis.title.isEmpty() ? fallback : axis.title.toStdString();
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

QString toCsv(std::span<const Plot> plots) {
    const bool several = plots.size() > 1;
    const bool ranges = std::ranges::any_of(plots, [](const Plot& plot) {
        return std::ranges::any_of(plot.series, &Series::hasRange);
    });
    const bool samples = std::ranges::any_of(plots, [](const Plot& plot) {
        return std::ranges::any_of(plot.series, &Series::hasSamples);
    });
    CsvWriter csv;
    if (several) {
        csv.text("chart");
    }
    csv.text("series").text(plots.empty() ? "x" : titleOr(plots.front().x, "x"));
    csv.text(plots.size() == 1 ? titleOr(plots.front().y, "y") : "value");
    if (ranges) {
        csv.text("low").text("high");
    }
    if (samples) {
        csv.text("on a sample");
    }
    csv.endRow();
    for (const Plot& plot : plots) {
        for (const Series& series : plot.series) {
            for (std::size_t index = 0; index < series.x.size(); ++index) {
                if (several) {
                    csv.text(plot.title.toStdString());
                }
                csv.text(series.name.toStdString());
                if (plot.x.categories.isEmpty()) {
                    csv.number(finiteAt(series.x, index));
                } else {
                    csv.text(plot.x.categories.value(qRound(series.x[index])).toStdString());
                }
                csv.number(finiteAt(series.y, index));
                if (ranges) {
                    csv.number(finiteAt(series.low, index)).number(finiteAt(series.high, index));
                }
                if (samples) {
                    csv.integer(series.isSampled(index) ? 1 : 0);
                }
                csv.endRow();
            }
        }
    }
    return QString::fromStdString(csv.content());
}

} // namespace tightrope::ui
