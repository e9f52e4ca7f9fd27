#pragma once

#include <tightrope/experiment/project/project.h>
#include <tightrope/io/documents/html_page.h>

/// What the reports of runs and of experiments share.
namespace tightrope {

/// `examplesDigest` is a record's, or empty.
void addDataSection(HtmlPage& page, const ProjectDataset& dataset,
                    const std::string& examplesDigest);
/// Those in `swept` are listed with their values.
void addOptionsSection(HtmlPage& page, const RunSpec& spec,
                       const std::vector<SweptOption>& swept = {});
/// Its formula, terms, inputs and conditions, under `summary`.
void addBoundFold(HtmlPage& page, const BoundReport& bound, const std::string& summary);
void addCommandSection(HtmlPage& page, const std::string& command);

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
bool isShareFigure(std::string_view name);

} // namespace tightrope
