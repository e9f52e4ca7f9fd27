#include <tightrope/io/documents/html_page.h>

#include <tightrope/core/terminal_text.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

constexpr std::string_view pageHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 66em; margin: 2em auto; padding: 0 1em; }
h1, p, td, summary { overflow-wrap: anywhere; }
h2 { margin-top: 1.8em; border-bottom: 1px solid #8886; }
.scrolls { overflow-x: auto; }
table { border-collapse: collapse; margin: .6em 0; }
th, td { padding: .2em .7em; text-align: left; vertical-align: top; border-bottom: 1px solid #8883; }
td:first-child, th { overflow-wrap: normal; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
th.number { white-space: normal; }
.best { font-weight: bold; background: #0072b222; }
.note { font-size: .88em; opacity: .8; margin: .3em 0; }
.warning { border-left: 4px solid #d55e00; padding-left: .7em; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #8882; padding: .7em; }
details { margin: .4em 0; }
summary { cursor: pointer; }
figure { display: inline-block; vertical-align: top; width: 31em; max-width: 100%; margin: .6em 1em .6em 0; }
figcaption { font-weight: bold; }
svg text { fill: currentColor; font-size: 12px; }
</style>
)";

} // namespace

std::string markupText(std::string_view text) {
    std::string escaped;
    for (const char c : printable(text)) {
        const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
        escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
    }
    return escaped;
}

HtmlPage::HtmlPage(std::string_view title) : html_(pageHead) {
    element("title", title);
    html_ += "</head>\n<body>\n";
    heading(title, 1);
}

void HtmlPage::element(std::string_view tag, std::string_view text, std::string_view style) {
    html_ +=
        fmt::format("<{0}{1}>{2}</{0}>\n", tag,
                    style.empty() ? "" : fmt::format(" class=\"{}\"", style), markupText(text));
}

void HtmlPage::heading(std::string_view text, int level) {
    element(fmt::format("h{}", level), text);
}

void HtmlPage::paragraph(std::string_view text) {
    element("p", text);
}

void HtmlPage::warning(std::string_view text) {
    element("p", text, "warning");
}

void HtmlPage::command(std::string_view text) {
    element("pre", text);
}

void HtmlPage::table(const TextTable& table) {
    if (table.rows.empty()) {
        return;
    }
    std::vector<std::string_view> styles;
    html_ += "<div class=\"scrolls\"><table>\n";
    html_ += table.headings.empty() ? "" : "<tr>";
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        element("th", table.headings[column],
                styles.emplace_back(table.isNumeric(column) ? "number" : ""));
    }
    html_ += table.headings.empty() ? "" : "</tr>\n";
    for (int row = 0; row < std::ssize(table.rows); ++row) {
        html_ += row == table.boldRow ? "<tr class=\"best\">" : "<tr>";
        for (std::size_t column = 0; column < table.rows[row].size(); ++column) {
            element(styles.empty() && column == 0 ? "th" : "td", table.rows[row][column],
                    styles.empty() ? "" : styles[column]);
        }
        html_ += "</tr>\n";
    }
    html_ += "</table></div>\n";
    for (const std::string& note : table.notes) {
        element("p", note, "note");
    }
}

void HtmlPage::charts(std::span<const LineChart> charts) {
    for (const LineChart& chart : charts) {
        if (const std::string svg = svgOf(chart); !svg.empty()) {
            html_ += "<figure>";
            element("figcaption", chart.title);
            html_ += svg + "</figure>\n";
        }
    }
}

void HtmlPage::beginFold(std::string_view summary, bool open) {
    html_ += open ? "<details open>" : "<details>";
    element("summary", summary);
}

void HtmlPage::endFold() {
    html_ += "</details>\n";
}

std::string HtmlPage::finish() && {
    return std::move(html_) + "</body>\n</html>\n";
}

} // namespace tightrope
