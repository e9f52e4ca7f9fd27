#pragma once

#include "ui/pages/common/workspace.h"

namespace tightrope::ui {

/// One card of the gallery.
struct GalleryEntry {
    QString section; ///< Its heading, such as "Models" or "Training".
    QString title;
    QString description; ///< A line or two.
    /// Draws the thumbnail within a rectangle, in the theme's colours. It must be quick.
    std::function<void(QPainter&, const QRectF&)> paint;
    std::function<void(Workspace&)> open;
};

std::vector<GalleryEntry> modelEntries();
std::vector<GalleryEntry> trainingEntries();

/// Adds generated data to the project, or finds it there.
ItemId generatedDataset(Workspace& workspace, const std::string& synthetic);
/// Trains these named runs on generated data, one after another, and shows the first.
void startExample(Workspace& workspace, const std::string& synthetic,
                  const std::vector<std::pair<std::string, RunSpec>>& runs,
                  RunTab tab = RunTab::Curves);

} // namespace tightrope::ui
