#include "ui/shell/page_list.h"

#include "ui/pages/dataset/dataset_page.h"
#include "ui/pages/dataset/new_dataset.h"
#include "ui/pages/experiment/experiment_page.h"
#include "ui/pages/gallery/gallery_page.h"
#include "ui/pages/model/model_files.h"
#include "ui/pages/model/model_page.h"
#include "ui/pages/run/bound_calculator.h"
#include "ui/pages/run/outputs/slides_page.h"
#include "ui/pages/run/run_page.h"
#include "ui/pages/survey/survey_page.h"
#include "ui/support/translation.h"

namespace tightrope::ui {

Page* makePage(Workspace& workspace, PageKey key) {
    if (key == PageKey(Tool::BoundCalculator)) {
        return new BoundCalculator;
    }
    if (key == PageKey(Tool::SlidesTable)) {
        return new SlidesPage;
    }
    if (key == PageKey(Tool::Survey)) {
        return new SurveyPage(workspace);
    }
    const ItemId item = std::get<ItemId>(key);
    const Project& project = workspace.document().project();
    if (project.model(item) != nullptr) {
        return new ModelPage(workspace, item);
    }
    if (project.dataset(item) != nullptr) {
        return new DatasetPage(workspace, item);
    }
    if (project.run(item) != nullptr) {
        return new RunPage(workspace, item);
    }
    if (project.experiment(item) != nullptr) {
        return new ExperimentPage(workspace, item);
    }
    return item == 0 ? new GalleryPage(workspace) : nullptr;
}

void openSurvey(Workspace& workspace, const QStringList& filesOrFolders) {
    Page* page = workspace.showTool(Tool::Survey);
    static_cast<SurveyPage*>(page)->survey(filesOrFolders);
    page->takeFocus();
}

bool openInPage(Workspace& workspace, FileKind kind, const QString& path) {
    if (kind == FileKind::Model) {
        openModelFile(workspace, path);
    } else if (kind == FileKind::Dataset) {
        askToImport(workspace, path);
    } else if (kind != FileKind::Evidence) {
        return false;
    } else if (auto* page = qobject_cast<ModelPage*>(workspace.currentPage())) {
        loadEvidence(page->session(), path);
    } else {
        workspace.reportError(
            Tr::tr("%1: this is evidence; show its model first, and then open it").arg(path));
    }
    return true;
}

} // namespace tightrope::ui
