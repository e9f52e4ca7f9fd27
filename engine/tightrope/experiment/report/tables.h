#pragma once

#include <tightrope/experiment/sweep/comparison.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/io/documents/text_table.h>

/// The tables that the terminal, the window and reports all show.
namespace tightrope {

/// In the unit of the figure with this name: a share as a percentage. A dash if there is none.
std::string figureText(std::string_view name, std::optional<double> value);
/// Its label, for the middle of a sentence.
std::string phraseOfFigure(std::string_view name);
/// Rounded up, so that "at most" stays true.
std::string boundText(double value);

/// The columns that say most about a setting: the one compared, then error and tightness.
std::vector<int> headlineColumns(const ExperimentResults& results, const Comparison& comparison);
/// A row for each of the results' groups, with intervals, the best marked and the rest tested.
TextTable comparisonTable(const ExperimentResults& results, const Comparison& comparison,
                          std::string caption);
/// A row for each trial that has been made, or is due.
TextTable tuningTable(const Tuning& tuning);

} // namespace tightrope
