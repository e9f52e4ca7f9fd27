#pragma once

#include "app/cli/output.h"

#include <tightrope/experiment/run/predict.h>

namespace tightrope::cli {

/// An object for each example.
Json predictionsJson(const Dataset& data, const Predictions& predictions);

/// How many answers there are of each kind, and the figures of labelled data.
void printPredictionFigures(const ScoredPredictions& predictions);

} // namespace tightrope::cli
