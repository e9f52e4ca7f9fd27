#pragma once

#include "ui/pages/common/workspace.h"

/// The dialogs that add a dataset to the project and show its page.
namespace tightrope::ui {

/// `path` may be empty, and the user then chooses the file.
void askToImport(Workspace& workspace, const QString& path);
void askToGenerateData(Workspace& workspace);

} // namespace tightrope::ui
