#pragma once

#include "ui/shell/workspace.h"

#include <tightrope/experiment/run/baselines.h>

/// What the gallery's entries for training have in common.
namespace tightrope::ui {

class RunPage;

/// Adds generated data, or finds it in the project.
ItemId generatedDataset(Workspace& workspace, const std::string& synthetic);

/// Trains these runs on generated data, one after another, and shows the first.
RunPage* startExample(Workspace& workspace, const std::string& synthetic,
                      const std::vector<Baseline>& runs);

/// A thumbnail of curves that settle, each from one height to another, with a shaded region above
/// `shadedFrom`. Heights are shares of the picture.
std::function<void(QPainter&, const QRectF&)>
sketchOfCurves(std::vector<std::pair<double, double>> curves, double shadedFrom = 1);

} // namespace tightrope::ui
