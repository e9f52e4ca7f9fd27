#pragma once

#include "ui/views/tables/result_table.h"

#include <tightrope/learning/scoring/label_scores.h>

namespace tightrope::ui {

/// A row for each label, in the model's order.
Results labelResults(const LabelScores& scores);
/// A row for each type of entity.
Results entityResults(const LabelScores& scores);

} // namespace tightrope::ui
