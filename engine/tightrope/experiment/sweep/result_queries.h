#pragma once

#include <tightrope/experiment/sweep/results.h>

/// Questions that a table or a plot asks of an experiment's results.
namespace tightrope {

/// The columns' indices with error, tightness and the bounds first: what a sweep is usually for.
std::vector<int> columnOrder(const ExperimentResults& results);

std::ptrdiff_t finishedRuns(const ExperimentResults& results, const ResultGroup& group);

/// The run of a group with the highest value in a column; null if none has one.
const ResultRow* highestRun(const ExperimentResults& results, const ResultGroup& group, int column);

} // namespace tightrope
