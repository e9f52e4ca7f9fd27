#include "ui/model/generator_dialog.h"
#include "ui/model/model_files.h"
#include "ui/model/model_page.h"
#include "ui/shell/extensions.h"

namespace tightrope::ui {
namespace {

void openEvidenceFile(Workspace& workspace, const QString& path) {
    if (auto* page = qobject_cast<ModelPage*>(workspace.currentPage())) {
        loadEvidence(page->session(), path);
    } else {
        workspace.reportError(path + ": this is evidence; show its model first, and then open it");
    }
}

void extendWithModels(Extensions& window) {
    window.pages.emplace_back([](Workspace& workspace, ItemId item) -> Page* {
        return workspace.document().project().model(item) != nullptr
                   ? new ModelPage(workspace, item)
                   : nullptr;
    });
    window.openers.push_back({FileKind::Model, openModelFile});
    window.openers.push_back({FileKind::Evidence, openEvidenceFile});
    window.commands.push_back({WindowCommand::Place::New, "&Model",
                               [](Workspace& workspace) { workspace.addModel({.name = "Model"}); },
                               QKeySequence::New});
    window.commands.push_back(
        {WindowCommand::Place::New, "&Generated Model…",
         [](Workspace& workspace) { (new GeneratorDialog(workspace))->open(); },
         QKeySequence("Ctrl+G")});
}

const bool modelsRegistered = registerExtension(0, extendWithModels);

} // namespace
} // namespace tightrope::ui
