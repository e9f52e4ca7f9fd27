#pragma once

#include <tightrope/io/documents/text_table.h>

#include <span>

namespace tightrope {

/// Safe between tags and in a quoted attribute, in HTML and in SVG.
std::string markupText(std::string_view text);

struct ChartSeries {
    struct Point {
        double x = 0;
        double y = 0;
        double margin = 0; ///< Half the length of its whisker.
    };

    std::string name;
    std::vector<Point> points;
};

struct LineChart {
    std::string title;
    std::string xTitle;
    bool logarithmicX = false; ///< Points at 0 are then left out.
    /// Names for the positions 0, 1, 2 and so on, between which no lines are drawn.
    std::vector<std::string> categories;
    bool percent = false;
    std::vector<ChartSeries> series;
};

/// An inline drawing, coloured by the page's style. Empty if the chart has no points.
std::string svgOf(LineChart chart);

/// Builds a page that needs no other file, runs no script, and follows the reader's light or dark
/// theme. Everything that it is given is plain text.
class HtmlPage {
public:
    explicit HtmlPage(std::string_view title);

    void heading(std::string_view text, int level = 2);
    void paragraph(std::string_view text);
    void warning(std::string_view text);
    void command(std::string_view text);
    /// Without headings, its first column names the rows. One without rows is left out.
    void table(const TextTable& table);
    void charts(std::span<const LineChart> charts);
    /// What comes between these is folded away under the summary.
    void beginFold(std::string_view summary, bool open = false);
    void endFold();

    std::string finish() &&;

private:
    void element(std::string_view tag, std::string_view text, std::string_view style = {});

    std::string html_;
};

} // namespace tightrope
