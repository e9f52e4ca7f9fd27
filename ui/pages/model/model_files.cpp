#include "ui/pages/model/model_files.h"

#include "ui/support/labels.h"

#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/io/text/bytes.h>

#include <QFileInfo>

namespace tightrope::ui {
namespace {

struct OpenedModel {
    ProjectModel model;
    std::vector<std::string> warnings;
};

std::optional<OpenedModel> readAndLayOut(const std::filesystem::path& path,
                                         const RunControl& control) {
    try {
        LoadedModel loaded = readModel(path, control);
        OpenedModel opened{{.name = plainName(path)}, std::move(loaded.warnings)};
        opened.model.positions =
            std::make_shared<const Layout>(automaticLayout(loaded.graph, control));
        opened.model.graph = std::make_shared<const FactorGraph>(std::move(loaded.graph));
        return control.shouldStop() ? std::nullopt : std::optional(std::move(opened));
    } catch (const ReadingStopped&) {
        return std::nullopt;
    }
}

} // namespace

void openModelFile(Workspace& workspace, const QString& path) {
    oneOffJob(workspace, workspace.widget())
        .start(
            "Opening " + QFileInfo(path).fileName(),
            [path](const JobContext& job) { return readAndLayOut(toPath(path), job.control); },
            [&workspace, path](std::optional<OpenedModel> opened) {
                if (!opened) {
                    workspace.showStatus("Stopped opening " + path);
                    return;
                }
                workspace.addModel(std::move(opened->model));
                const QFileInfo evidence((path.endsWith(".gz") ? path.chopped(3) : path) + ".evid");
                if (evidence.exists()) {
                    opened->warnings.push_back(evidence.fileName().toStdString() +
                                               " lies beside the model and is not applied. Model > "
                                               "Load Evidence applies it.");
                }
                workspace.reportWarnings(opened->warnings);
            });
}

void loadEvidence(ModelSession& session, const QString& path) {
    JobRunner& job = oneOffJob(session.workspace(), &session);
    QObject::connect(&session, &ModelSession::problemChanged, &job, &JobRunner::cancel);
    job.start(
        "Reading " + QFileInfo(path).fileName(),
        [path, before = session.model().graph](const JobContext&) {
            auto graph = std::make_shared<FactorGraph>(*before);
            auto warnings = readEvidence(toPath(path), *graph);
            return std::pair(graph, std::move(warnings));
        },
        [&session](const auto& read) {
            session.edit("Load evidence", [&](ProjectModel& model) { model.graph = read.first; });
            session.workspace().reportWarnings(read.second);
        });
}

void exportModel(ModelSession& session, const QString& path) {
    Workspace& workspace = session.workspace();
    oneOffJob(workspace, workspace.widget())
        .start(
            "Writing " + QFileInfo(path).fileName(),
            [path, model = session.model()](const JobContext&) {
                std::vector<std::string> warnings = writeModel(toPath(path), *model.graph);
                if (!model.clusters.empty()) {
                    warnings.emplace_back(
                        "The tightening is kept in the project, but not in this file.");
                }
                return warnings;
            },
            [&workspace, path](const std::vector<std::string>& warnings) {
                workspace.showStatus("Wrote " + path);
                workspace.reportWarnings(warnings);
            });
}

} // namespace tightrope::ui
