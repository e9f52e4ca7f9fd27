#include "ui/pages/model/loose_part.h"

#include "ui/support/labels.h"

#include <tightrope/inference/explore/islands.h>

namespace tightrope::ui {

void showSelectionAlone(ModelSession& session) {
    session.setSpotlight({.variables = session.selection().variables, .alone = true});
}

void addNeighbours(ModelSession& session) {
    session.select({withNeighbours(session.graph(), session.selection().variables), {}});
    if (!session.spotlight().variables.empty()) {
        session.setSpotlight({session.selection().variables, session.spotlight().alone});
    }
}

void extractSelection(ModelSession& session) {
    Workspace& workspace = session.workspace();
    const auto answer = session.currentAnswer();
    if (!answer || answer->marginals().empty()) {
        workspace.reportError(Tr::tr("Extract holds the other variables at their relaxed states, "
                                     "so it needs a relaxed solution."));
        return;
    }
    const QString origin = Tr::tr("A part of \"%1\". ").arg(toQt(session.model().name));
    oneOffJob(workspace, &session)
        .start(
            Tr::tr("Extracting"),
            [answer, origin, whole = session.model(),
             variables = session.selection().variables](const JobContext& job) {
                Extract extract =
                    extractPart(*whole.graph, whole.clusters, *answer->problem->coordinates,
                                answer->marginals(), variables, job.control);
                return ProjectModel{
                    .name = Tr::tr("part of %1").arg(toQt(whole.name)).toStdString(),
                    .notes = origin.toStdString() + extract.notes,
                    .graph = std::make_shared<const FactorGraph>(std::move(extract.part.graph)),
                    .clusters = std::move(extract.clusters)};
            },
            [&workspace](ProjectModel part) { workspace.addModel(std::move(part)); });
}

} // namespace tightrope::ui
