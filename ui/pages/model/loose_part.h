#pragma once

#include "ui/pages/model/model_session.h"

/// Ways to look closer at the selected variables. Each needs some to be selected.
namespace tightrope::ui {

void showSelectionAlone(ModelSession& session);
/// Selects their neighbours too. If the canvas shows only a part, that grows with them.
void addNeighbours(ModelSession& session);
/// Adds a model of them alone to the project; see extractPart().
void extractSelection(ModelSession& session);

} // namespace tightrope::ui
