#pragma once

#include "ui/pages/model/model_session.h"

/// Model files in and out, off the GUI thread. A failure is reported and changes nothing.
namespace tightrope::ui {

void openModelFile(Workspace& workspace, const QString& path);
void loadEvidence(ModelSession& session, const QString& path);
/// The extension picks the format.
void exportModel(ModelSession& session, const QString& path);

} // namespace tightrope::ui
