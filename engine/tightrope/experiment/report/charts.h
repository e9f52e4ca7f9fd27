#pragma once

#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/io/documents/html_page.h>

/// Charts of a figure against the options that were swept or tuned.
namespace tightrope {

struct SettingFigure {
    std::vector<std::string> values; ///< One for each option.
    std::string kind;                ///< Tells apart settings with the same values.
    double mean = 0;
    double margin = 0;
};

/// Against one of the options, with a curve for each combination of the others. Without any points
/// if that would take too many curves to tell apart.
LineChart settingsChart(std::string title, const std::vector<std::string>& options,
                        std::size_t against, const std::vector<SettingFigure>& settings);
/// The trials that have every fold, against the last option that is tuned.
LineChart tuningChart(const Tuning& tuning);
bool isShareFigure(std::string_view name);

} // namespace tightrope
