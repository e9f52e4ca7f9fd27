#pragma once

#include <QImage>
#include <QRectF>
#include <QStringList>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tightrope::ui {

/// One set of numbers in a plot. Values that are not finite are left out.
struct Series {
    enum class Kind {
        Line,       ///< `low` and `high`, if given, shade a band around it.
        Points,     ///< `low` and `high`, if given, draw whiskers.
        MarkedLine, ///< A line with a marker on each point.
        Band,       ///< Only `low` and `high`.
        Stack,      ///< An area on top of the plot's earlier stacks, which share its `x`.
        Bars,       ///< Several bar series stand side by side.
    };

    QString name; ///< Plain text. A series without a name stays out of the legend.
    Kind kind = Kind::Line;
    std::vector<double> x;
    std::vector<double> y;
    std::vector<double> low;
    std::vector<double> high;
    int style =
        -1; ///< Picks colour, dashes and marker together; by default, its place in the plot.
    int dashes = -1;           ///< Overrides the style's dashes; 0 is solid.
    QString definition;        ///< The tooltip of its legend entry.
    std::string key;           ///< What it shows, for the plot's maker to know it by.
    std::vector<bool> sampled; ///< Which points were measured on a sample; they get a ring.

    void add(double atX, double atY) {
        x.push_back(atX);
        y.push_back(atY);
    }
    void add(double atX, double atY, double atLow, double atHigh) {
        add(atX, atY);
        low.push_back(atLow);
        high.push_back(atHigh);
    }
    bool isSampled(std::size_t index) const { return index < sampled.size() && sampled[index]; }
    bool hasSamples() const { return std::ranges::count(sampled, true) > 0; }
    bool hasRange() const { return !low.empty(); }
    /// Where its line is drawn, which for a band or a placed stack is the upper edge.
    const std::vector<double>& heights() const {
        return kind == Kind::Stack || kind == Kind::Band ? high : y;
    }
};

struct Axis {
    QString title;
    bool logarithmic = false;   ///< Zeros sit on a tick of their own; negative values are left out.
    std::optional<double> from; ///< Fixes an end, which otherwise follows the data.
    std::optional<double> to;
    bool percent = false;   ///< Shows 0.25 as 25%.
    bool whole = false;     ///< Ticks fall on integers only.
    QStringList categories; ///< Names for the positions 0, 1, 2, ...
    /// The size of rounding errors. Smaller values are drawn as 0, and a smaller spread as flat.
    double noise = 0;
};

/// A labelled level across the plot.
struct ReferenceLine {
    QString label;
    double value = 0;
    Qt::Orientation orientation = Qt::Horizontal;
};

/// A picture under the series, such as a map of two parameters. Its top row lies at the highest y.
struct Raster {
    QImage image;
    QRectF extent; ///< In the axes' units.
};

/// All that a chart shows, as plain data.
struct Plot {
    QString title;
    Axis x;
    Axis y;
    std::vector<Series> series;
    std::vector<ReferenceLine> references;
    std::optional<double> vacuousFrom; ///< From this height up, the plot is hatched and labelled.
    std::optional<Raster> raster;
    QString hint;        ///< Shown while there is nothing to draw.
    QString definition;  ///< The tooltip of its title.
    QString pointAction; ///< What a click on a point does, shown under the values at the pointer.
};

/// Bars that count `values` in equal bins over [from, to]; the last bin includes `to`.
Series histogram(QString name, std::span<const double> values, double from, double to, int bins);

/// The indices of at most about `limit` points, in order, that keep the first, the last, and each
/// bucket's lowest and highest value.
std::vector<int> reducedIndices(std::span<const double> values, int limit = 2000);

/// One row for each point, at full precision. The plots share an x axis.
QString toCsv(std::span<const Plot> plots);

} // namespace tightrope::ui
