#include "ui/pages/model/model_files.h"

#include "ui/pages/common/encoding_dialog.h"
#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/questions/inquiry.h"
#include "ui/support/labels.h"

#include <tightrope/io/answers/answer_file.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/io/text/bytes.h>
#include <tightrope/io/text/source.h>

#include <QFileInfo>
#include <QPointer>

namespace tightrope::ui {
namespace {

struct OpenedModel {
    ProjectModel model;
    std::vector<std::string> warnings;
};

std::optional<OpenedModel> readAndLayOut(const std::filesystem::path& path,
                                         const std::string& encoding, const RunControl& control) {
    try {
        LoadedModel loaded = readModel(path, control, encoding);
        if (const auto evidence = evidenceBeside(path)) {
            loaded.warnings.push_back(
                evidence->filename().string() +
                " lies beside the model and is not applied. Model > Load Evidence applies it.");
        }
        OpenedModel opened{{.name = plainName(path)}, std::move(loaded.warnings)};
        opened.model.positions =
            std::make_shared<const Layout>(automaticLayout(loaded.graph, control));
        opened.model.graph = std::make_shared<const FactorGraph>(std::move(loaded.graph));
        return control.shouldStop() ? std::nullopt : std::optional(std::move(opened));
    } catch (const ReadingStopped&) {
        return std::nullopt;
    }
}

/// A job that reads the file. If its text cannot be decoded, the user picks an encoding to `retry`.
JobRunner& readingJob(Workspace& workspace, QObject* owner, const QString& path,
                      const std::string& encoding, const EncodingChosen& retry) {
    workspace.session().filesRead.insert(path);
    JobRunner& job = oneOffJob(workspace, owner);
    QObject::connect(&job, &JobRunner::failed, owner, [=, &job, &workspace](const QString& cause) {
        undecodedFile(job) ? askForEncoding(workspace.widget(), path, encoding, retry)
                           : workspace.reportError(cause);
    });
    return job;
}

} // namespace

void openModelFile(Workspace& workspace, const QString& path, const std::string& encoding) {
    const auto retry = [&workspace, path](const std::string& chosen) {
        openModelFile(workspace, path, chosen);
    };
    readingJob(workspace, workspace.widget(), path, encoding, retry)
        .start(
            Tr::tr("Opening %1").arg(QFileInfo(path).fileName()),
            [=](const JobContext& job) {
                return readAndLayOut(toPath(path), encoding, job.control);
            },
            [&workspace, path](std::optional<OpenedModel> opened) {
                if (!opened) {
                    workspace.showStatus(Tr::tr("Stopped opening %1").arg(path));
                    return;
                }
                workspace.addModel(std::move(opened->model));
                workspace.reportWarnings(opened->warnings);
            });
}

void loadEvidence(ModelSession& session, const QString& path, const std::string& encoding) {
    const auto retry = [open = QPointer(&session), path](const std::string& chosen) {
        if (open) {
            loadEvidence(*open, path, chosen);
        }
    };
    JobRunner& runner = readingJob(session.workspace(), &session, path, encoding, retry);
    QObject::connect(&session, &ModelSession::problemChanged, &runner, &JobRunner::cancel);
    runner.start(
        Tr::tr("Reading %1").arg(QFileInfo(path).fileName()),
        [path, encoding, before = session.model().graph](const JobContext& job) {
            auto graph = std::make_shared<FactorGraph>(*before);
            clearAllEvidence(*graph);
            auto warnings = readEvidence(toPath(path), *graph, job.control, encoding);
            return std::pair(graph, std::move(warnings));
        },
        [&session](const auto& read) {
            if (!session.graph().ruledOut().empty()) {
                session.workspace().showStatus(
                    Tr::tr("The file's evidence replaced the earlier evidence."));
            }
            session.edit(Tr::tr("Load evidence"), [&](ProjectModel& model) {
                model.graph = read.first;
                model.evidenceUnderTrial.reset();
            });
            session.workspace().reportWarnings(read.second);
        });
}

void loadNames(ModelSession& session, const QString& path, const std::string& encoding) {
    const auto retry = [open = QPointer(&session), path](const std::string& chosen) {
        if (open) {
            loadNames(*open, path, chosen);
        }
    };
    readingJob(session.workspace(), &session, path, encoding, retry)
        .start(
            Tr::tr("Reading %1").arg(QFileInfo(path).fileName()),
            [path, encoding](const JobContext& job) {
                return std::string(Source(toPath(path), job.control, encoding).text());
            },
            [&session, path](const std::string& names) {
                nameVariables(session, Tr::tr("Load names from %1").arg(QFileInfo(path).fileName()),
                              names);
            });
}

void saveAnswer(ModelSession& session, const QString& path) {
    const SharedAnswer answer = session.currentAnswer();
    if (!answer || !answer->finished) {
        session.workspace().reportError(
            Tr::tr("Nothing was written. The model is still being solved."));
        return;
    }
    writeInBackground(session.workspace(), path,
                      [path, answer, options = optionsOf(session.model()),
                       findings = session.inquiry().findings()](const RunControl& control) {
                          writeAnswer(toPath(path), *answer->graph, options, answer->analysis,
                                      findings, control);
                          return std::vector<std::string>();
                      });
}

void exportModel(ModelSession& session, const QString& path) {
    writeInBackground(
        session.workspace(), path, [path, model = session.model()](const RunControl& control) {
            std::vector<std::string> warnings =
                writeModel(toPath(path), *model.graph, control, model.clusters);
            if (!model.clusters.empty() &&
                formatToWrite(toPath(path), FileKind::Model).writeTightened == nullptr) {
                warnings.push_back(Tr::tr("The tightening is kept in the project, but not in this "
                                          "file. An LP file would hold it.")
                                       .toStdString());
            }
            return warnings;
        });
}

} // namespace tightrope::ui
