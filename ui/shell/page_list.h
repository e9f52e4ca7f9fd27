#pragma once

#include "ui/pages/common/workspace.h"

#include <tightrope/io/formats.h>

#include <variant>

/// The one place that knows every kind of page.
namespace tightrope::ui {

/// What a page shows: an item of the project, the gallery (item 0), or a tool.
using PageKey = std::variant<ItemId, Tool>;

/// Null if the project has no such item.
Page* makePage(Workspace& workspace, PageKey key);
void openSurvey(Workspace& workspace, const QStringList& filesOrFolders);
/// Hands a model, evidence or a dataset to the page that reads it. False for any other kind.
bool openInPage(Workspace& workspace, FileKind kind, const QString& path);

} // namespace tightrope::ui
