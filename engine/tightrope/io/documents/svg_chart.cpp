#include <tightrope/io/documents/html_page.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace tightrope {
namespace {

constexpr double chartWidth = 465;
constexpr double plotLeft = 54;
constexpr double plotRight = 448;
constexpr double plotTop = 10;
constexpr double plotBottom = 200;
constexpr double legendTop = 252;
constexpr double legendLine = 17;

/// Okabe and Ito's, which suit colour-blind readers and both themes.
constexpr std::array seriesColours{"#0072b2", "#d55e00", "#009e73",
                                   "#cc79a7", "#e69f00", "#56b4e9"};
constexpr std::array seriesDashes{"none", "6 3", "2 3", "8 3 2 3", "12 4"};

struct ChartAxis {
    double from = std::numeric_limits<double>::infinity();
    double to = -std::numeric_limits<double>::infinity();
    std::vector<double> ticks;

    void include(double value) {
        from = std::min(from, value);
        to = std::max(to, value);
    }

    /// Ticks at 1, 2 or 5 times a power of ten, at least `leastStep` apart, and ends on ticks.
    void round(double leastStep) {
        const double reach = std::max(to - from, 1e-6 * std::max(std::abs(to), 1e-3));
        const double unit = std::pow(10.0, std::floor(std::log10(reach / 5)));
        const double wanted = reach / 5 / unit;
        const double step = std::max(leastStep, unit * (wanted > 5   ? 10
                                                        : wanted > 2 ? 5
                                                        : wanted > 1 ? 2
                                                                     : 1));
        const double first = std::floor(from / step + 1e-9);
        const int steps = std::max(1, static_cast<int>(std::ceil(to / step - first - 1e-9)));
        for (int tick = 0; tick <= steps; ++tick) {
            ticks.push_back((first + tick) * step);
        }
        from = ticks.front();
        to = ticks.back();
    }

    double place(double value, double start, double end) const {
        return start + (end - start) * (value - from) / (to - from);
    }
};

class ChartDrawing {
public:
    explicit ChartDrawing(const LineChart& chart) : chart_(chart) {
        for (const ChartSeries& series : chart.series) {
            for (const ChartSeries::Point& point : series.points) {
                x_.include(point.x);
                y_.include(point.y - point.margin);
                y_.include(point.y + point.margin);
            }
        }
        if (y_.from == y_.to) { // A level line needs a scale that means something.
            y_.include(y_.to == 0 ? 1 : 0);
        }
        y_.round(0);
        if (chart.categories.empty()) {
            x_.round(chart.logarithmicX ? 1 : 0);
            return;
        }
        x_ = {-0.5, static_cast<double>(chart.categories.size()) - 0.5};
        for (std::size_t place = 0; place < chart.categories.size(); ++place) {
            x_.ticks.push_back(static_cast<double>(place));
        }
    }

    std::string draw() && {
        svg_ = fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">)", chartWidth,
                           legendTop + legendLine * static_cast<double>(chart_.series.size()),
                           markupText(chart_.title));
        for (const double tick : y_.ticks) {
            gridLine(plotLeft, atY(tick), plotRight, atY(tick));
            text(plotLeft - 6, atY(tick) + 4, "end",
                 chart_.percent ? fmt::format("{:g}%", 100 * tick) : fmt::format("{:g}", tick));
        }
        for (const double tick : x_.ticks) {
            gridLine(atX(tick), plotTop, atX(tick), plotBottom);
            text(atX(tick), plotBottom + 16, "middle",
                 chart_.categories.empty()
                     ? fmt::format("{:g}", chart_.logarithmicX ? std::pow(10.0, tick) : tick)
                     : chart_.categories[static_cast<std::size_t>(tick)]);
        }
        text((plotLeft + plotRight) / 2, plotBottom + 33, "middle", chart_.xTitle);
        for (std::size_t index = 0; index < chart_.series.size(); ++index) {
            drawSeries(index);
        }
        return std::move(svg_) + "</svg>";
    }

private:
    double atX(double value) const { return x_.place(value, plotLeft, plotRight); }
    double atY(double value) const { return y_.place(value, plotBottom, plotTop); }

    void gridLine(double x1, double y1, double x2, double y2) {
        svg_ +=
            fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="#888" opacity=".3"/>)",
                        x1, y1, x2, y2);
    }

    void text(double x, double y, std::string_view anchor, std::string_view words) {
        svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y,
                            anchor, markupText(words));
    }

    void drawSeries(std::size_t index) {
        const ChartSeries& series = chart_.series[index];
        const double legendY = legendTop + legendLine * static_cast<double>(index);
        // Side by side, so that whiskers do not hide each other.
        const double shift = chart_.categories.empty()
                                 ? 0
                                 : 3 * (2.0 * static_cast<double>(index) + 1 -
                                        static_cast<double>(chart_.series.size()));
        svg_ += fmt::format(R"(<g stroke="{0}" fill="{0}" stroke-width="1.6">)",
                            seriesColours[index % seriesColours.size()]);
        std::string line =
            series.name.empty() ? "" : fmt::format("M{} {}h28", plotLeft, legendY - 4);
        char command = 'M';
        for (const ChartSeries::Point& point : series.points) {
            const double x = atX(point.x) + shift;
            line += fmt::format("{}{:.1f} {:.1f}", command, x, atY(point.y));
            command = chart_.categories.empty() ? 'L' : 'M';
            svg_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="1.6"/>)", x, atY(point.y));
            if (point.margin > 0) {
                svg_ += fmt::format(R"(<path d="M{:.1f} {:.1f}V{:.1f}" stroke-width="1"/>)", x,
                                    atY(point.y - point.margin), atY(point.y + point.margin));
            }
        }
        svg_ += fmt::format(R"(<path d="{}" fill="none" stroke-dasharray="{}"/></g>)", line,
                            seriesDashes[index % seriesDashes.size()]);
        text(plotLeft + 34, legendY, "start", series.name);
    }

    const LineChart& chart_;
    ChartAxis x_;
    ChartAxis y_;
    std::string svg_;
};

} // namespace

std::string svgOf(LineChart chart) {
    for (ChartSeries& series : chart.series) {
        for (ChartSeries::Point& point : series.points) {
            point.x = chart.logarithmicX ? std::log10(point.x) : point.x;
        }
        std::erase_if(series.points, [](const ChartSeries::Point& point) {
            return !(std::abs(point.x) + std::abs(point.y) + point.margin < 1e300);
        });
        std::ranges::stable_sort(series.points, {}, &ChartSeries::Point::x);
    }
    std::erase_if(chart.series, [](const ChartSeries& series) { return series.points.empty(); });
    return chart.series.empty() ? "" : ChartDrawing(chart).draw();
}

} // namespace tightrope
