#include <tightrope/experiment/report/charts.h>

#include <tightrope/core/words.h>
#include <tightrope/experiment/report/tables.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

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
            name += option != against ? fmt::format("{}{} {}", name.empty() ? "" : ", ",
                                                    options[option], setting.values[option])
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

LineChart tuningChart(const Tuning& tuning) {
    std::vector<SettingFigure> tried;
    for (const TuningTrial& trial : tuning.trials) {
        if (const auto mean = trial.mean()) {
            tried.push_back({trial.values, "", *mean, trial.deviation().value_or(0)});
        }
    }
    LineChart chart =
        settingsChart(fmt::format("Mean {} over the folds ± deviation",
                                  tuning.figure.empty() ? "score" : phraseOfFigure(tuning.figure)),
                      tuning.options, tuning.options.size() - 1, tried);
    chart.percent = isShareFigure(tuning.figure);
    return chart;
}

bool isShareFigure(std::string_view name) {
    const FigureInfo* info = findFigure(name);
    return info != nullptr && info->unit == FigureUnit::Share;
}

} // namespace tightrope
