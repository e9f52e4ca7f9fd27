#pragma once

#include "ui/pages/model/answer.h"
#include "ui/views/canvas/shading.h"

#include <tightrope/inference/questions/conflict.h>
#include <tightrope/inference/questions/probabilities.h>

/// How each answer looks on the canvas.
namespace tightrope::ui {

Shading relaxedShading(const Answer& answer);
Shading roundedShading(const Answer& answer);
Shading exactShading(const Answer& answer, std::span<const int> truth = {});
Shading differenceShading(const Answer& answer);
Shading probabilityShading(const Probabilities& found);
Shading conflictShading(const FactorGraph& graph, const Conflict& conflict);

} // namespace tightrope::ui
