#pragma once

#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/run_results.h>

/// From predictions to what the window shows of them.
namespace tightrope::ui {

/// A row for each example, in the data's order. Without the data, examples go by their numbers.
Results predictionResults(const SavedPredictions& predictions, const Dataset* data);
/// How many there are, what a stop left undone, and the main figures of labelled data.
QString predictionsInWords(const SavedPredictions& predictions);
/// Every figure of labelled data.
Results predictionFigures(const SavedPredictions& predictions);

/// One example's labels with their margins and marginals. `source` may be null.
Results marginResults(const SavedPredictions& predictions, int example, const Example* source);
Results bestResults(const SavedPredictions& predictions, int example);

} // namespace tightrope::ui
