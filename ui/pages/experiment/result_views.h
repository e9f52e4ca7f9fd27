#pragma once

#include "ui/views/charts/plot.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/sweep/comparison.h>

/// An experiment's results as tables and plots.
namespace tightrope::ui {

QString columnLabel(const ResultColumn& column);
QString columnDefinition(const ResultColumn& column);

/// Which setting does best on held-out data, how clearly, and what is guaranteed about its
/// relaxation.
QString experimentAdvice(const ExperimentResults& results, const Comparison& comparison);

/// A row for each run. `states` says, for each, how it stands in the queue.
Results runTable(const ExperimentResults& results, const std::map<ItemId, QString>& states);
/// A row for each setting, with mean and deviation.
Results summaryTable(const ExperimentResults& results, const Comparison& comparison);
/// The engine's comparisonTable().
Results comparisonResults(const ExperimentResults& results, const Comparison& comparison,
                          const std::string& name);
/// A row for each bound and setting: in how many runs it is vacuous, and why.
Results boundTable(const ExperimentResults& results);

/// Mean and deviation of one column against a swept option, with a curve for each combination of
/// the other options.
struct SpreadPlot {
    Plot plot;
    /// For each point of each series, the run furthest above the mean: the one behind a spike.
    std::vector<std::vector<ItemId>> runs;
};

/// `against` indexes `results.swept`, and is ignored if nothing was swept.
SpreadPlot spreadPlot(const ExperimentResults& results, int column, int against);

} // namespace tightrope::ui
