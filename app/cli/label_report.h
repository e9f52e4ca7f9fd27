#pragma once

#include "app/cli/output.h"

#include <tightrope/learning/scoring/label_scores.h>

namespace tightrope::cli {

/// Adds `by_label`, and for tags `confusion` and perhaps `by_entity`, to a split's JSON.
void addLabelJson(const LabelScores& scores, Json& split);
/// The labels that are wrong most often come first.
void printLabelScores(const LabelScores& scores);

} // namespace tightrope::cli
