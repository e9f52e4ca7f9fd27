#include <tightrope/experiment/report/sections.h>

#include <tightrope/core/version.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/run/run_options.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

void addDataSection(HtmlPage& page, const ProjectDataset& dataset,
                    const std::string& examplesDigest) {
    TextTable table;
    if (!dataset.synthetic.empty()) {
        table.rows.push_back({"Generated", dataset.source()});
    }
    for (const auto& [role, file] :
         {std::pair("Training file", &dataset.train), std::pair("Test file", &dataset.test)}) {
        if (!file->path.empty()) {
            table.rows.push_back({role, file->path.filename().string()});
            table.rows.push_back({"Its digest", file->digest});
        }
    }
    if (!examplesDigest.empty()) {
        table.rows.push_back({"Digest of the examples as read", examplesDigest});
    }
    page.heading("Data");
    page.table(table);
}

void addOptionsSection(HtmlPage& page, const RunSpec& spec, const std::vector<SweptOption>& swept) {
    TextTable set{.headings = {"Option", "Value", "Meaning"}};
    TextTable rest = set;
    for (const RunOption& option : runOptions()) {
        const auto sweep = std::ranges::find(swept, option.name, &SweptOption::name);
        const std::string value = sweep != swept.end()
                                      ? fmt::format("{}", fmt::join(sweep->values, ", "))
                                      : option.get(spec);
        (value != option.get({}) ? set : rest).rows.push_back({option.name, value, option.help});
    }
    page.heading("Options");
    page.table(set);
    page.beginFold("Options left at their defaults");
    page.table(rest);
    page.endFold();
}

void addBoundFold(HtmlPage& page, const BoundReport& bound, const std::string& summary) {
    const auto listed = [](const std::vector<BoundTerm>& terms) {
        std::vector<std::string> texts;
        texts.reserve(terms.size());
        for (const BoundTerm& term : terms) {
            texts.push_back(fmt::format("{}: {:.6g}", term.label, term.value));
        }
        return fmt::format("{}", fmt::join(texts, "; "));
    };
    TextTable table{.rows = {{"Bounds", bound.quantity},
                             {"Formula", bound.formula},
                             {"Terms", listed(bound.terms)},
                             {"Inputs", listed(bound.inputs)}}};
    if (!bound.remark.empty()) {
        table.rows.push_back({"Remark", bound.remark});
    }
    for (const BoundCondition& condition : bound.conditions) {
        table.rows.push_back(
            {condition.met() ? "Provided that" : "Not met",
             condition.requirement + (condition.met() ? "" : "; but " + condition.failure)});
    }
    page.beginFold(summary, bound.guarantee() && !bound.vacuous());
    page.table(table);
    page.endFold();
}

void addCommandSection(HtmlPage& page, const std::string& command) {
    page.heading("To repeat it");
    page.command(command);
    page.paragraph(
        fmt::format("Written by Tightrope {}. With the same version and data, the command "
                    "gives the same figures on any number of threads, times aside.",
                    version()));
}

LineChart settingsChart(std::string title, const std::vector<std::string>& options,
                        std::size_t against, const std::vector<SettingFigure>& settings) {
    constexpr std::size_t mostCurves = 12;
    LineChart chart{.title = std::move(title), .xTitle = options[against]};
    std::vector<double> numbers;
    for (const SettingFigure& setting : settings) {
        if (const auto number = parseNumber(setting.values[against])) {
            numbers.push_back(*number);
        }
    }
    const bool numeric = !numbers.empty() && numbers.size() == settings.size();
    chart.logarithmicX = numeric && std::ranges::min(numbers) > 0 &&
                         std::ranges::max(numbers) >= 10 * std::ranges::min(numbers);
    for (std::size_t index = 0; index < settings.size(); ++index) {
        const SettingFigure& setting = settings[index];
        std::string name = setting.kind;
        for (std::size_t option = 0; option < options.size(); ++option) {
            name += option != against
                        ? fmt::format(", {} {}", options[option], setting.values[option])
                        : "";
        }
        auto series = std::ranges::find(chart.series, name, &ChartSeries::name);
        if (series == chart.series.end()) {
            series = chart.series.insert(series, {name, {}});
        }
        auto category = std::ranges::find(chart.categories, setting.values[against]);
        if (!numeric && category == chart.categories.end()) {
            category = chart.categories.insert(category, setting.values[against]);
        }
        series->points.push_back(
            {numeric ? numbers[index] : static_cast<double>(category - chart.categories.begin()),
             setting.mean, setting.margin});
    }
    return chart.series.size() <= mostCurves ? chart : LineChart();
}

bool isShareFigure(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    return info != nullptr && info->unit == FigureUnit::Share;
}

} // namespace tightrope
