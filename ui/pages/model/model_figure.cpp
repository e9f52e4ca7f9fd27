#include "ui/pages/model/model_figure.h"

#include "ui/pages/model/answer_shadings.h"
#include "ui/pages/model/verdict.h"
#include "ui/support/labels.h"
#include "ui/views/canvas/graph_figure.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/inference/explore/broken_law.h>
#include <tightrope/inference/tightening/tightening.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>

#include <QFileInfo>

#include <future>

namespace tightrope::ui {
namespace {

QString reasonFor(const Answer& answer, const std::vector<Cluster>& chosen) {
    constexpr int mostListed = 50;
    constexpr double mostSeconds = 10;
    const std::vector<Obstruction> found = findObstructions(
        *answer.problem, answer.marginals(), mostListed, RunControl().within(mostSeconds));
    const auto shown = std::ranges::find_first_of(found, chosen, {}, &Obstruction::cluster);
    if (!found.empty()) {
        return toQt(describe(shown != found.end() ? *shown : found[0], *answer.graph));
    }
    const std::vector<MixedRule> mixed = rulesToBlame(answer, 1, {});
    return mixed.empty() ? QString() : toQt(mixed[0].sentence);
}

ProjectModel modelInProject(const FigureRequest& request, OutputGuard& guard) {
    const Project project = readProject(
        toPath(request.input), [](const Project&) { return std::vector<ItemId>(); },
        OutlineBlobs::Skip);
    guard.readsDataOf(project);
    return chosenModel(project, request.input.toStdString(), request.model.toStdString(),
                       request.scenario.toStdString());
}

ProjectModel requestedModel(const FigureRequest& request, std::vector<std::string>& warnings) {
    const std::filesystem::path input = toPath(request.input);
    const std::string encoding = request.encoding.toStdString();
    OutputGuard guard;
    guard.reads(input).reads(toPath(request.evidence)).writes(toPath(request.output));
    ProjectModel model;
    if (kindOfFile(input) == FileKind::Project) {
        model = modelInProject(request, guard);
    } else if (!request.model.isEmpty() || !request.scenario.isEmpty()) {
        throw Error(input.string(), 0,
                    "--model and --scenario choose within a project, and this is not one");
    } else {
        LoadedModel loaded = readModel(input, {}, encoding);
        warnings = std::move(loaded.warnings);
        model.name = plainName(input);
        model.graph = std::make_shared<const FactorGraph>(std::move(loaded.graph));
    }
    if (!request.evidence.isEmpty()) {
        auto graph = std::make_shared<FactorGraph>(*model.graph);
        clearAllEvidence(*graph);
        std::ranges::move(readEvidence(toPath(request.evidence), *graph, {}, encoding),
                          std::back_inserter(warnings));
        setEvidence(model, graph->ruledOut());
    } else if (const auto beside = evidenceBeside(input)) {
        warnings.push_back(beside->filename().string() +
                           " lies beside the model and is not applied. --evidence applies it.");
    }
    if (model.graph->variableCount() == 0) {
        throw Error(input.string(), 0, "the model has no variables to draw");
    }
    return model;
}

} // namespace

std::vector<FigureNote> notesOn(const std::shared_ptr<const Answer>& answer, ScoreRange exact,
                                const std::vector<Cluster>& chosen) {
    const Verdict verdict = verdictOn(*answer, exact);
    std::vector<FigureNote> notes{
        {Tr::tr("Verdict"),
         [verdict] { return (verdict.headline + ' ' + verdict.advice).trimmed(); }, true},
        {Tr::tr("Scores"), [verdict] { return verdict.detail; }}};
    if (answer->isFractional()) {
        // Searched for once, by whichever preview or export first needs it.
        const auto search = [answer, chosen] { return reasonFor(*answer, chosen); };
        notes.push_back(
            {Tr::tr("Why"), [reason = std::async(std::launch::deferred, search).share()] {
                 return reason.get();
             }});
    }
    return notes;
}

FigureNote noteOn(const FactorGraph& graph, const Conflict& conflict) {
    return {Tr::tr("Conflict"), [words = toQt(conflictInWords(graph, conflict))] { return words; }};
}

std::vector<std::string> writeModelFigure(const FigureRequest& request) {
    if (!QStringList{"svg", "pdf", "png"}.contains(QFileInfo(request.output).suffix().toLower())) {
        throw Error(request.output.toStdString(), 0, "a figure's name ends in .svg, .pdf or .png");
    }
    std::vector<std::string> warnings;
    ProjectModel model = requestedModel(request, warnings);
    const int count = model.graph->variableCount();
    if (std::ssize(*model.positions) != count) {
        model.positions =
            std::make_shared<const Layout>(model.gridWidth > 0 ? rowLayout(count, model.gridWidth)
                                                               : automaticLayout(*model.graph));
    }
    if (request.seconds) {
        model.results.clear();
    }
    const RunControl control = RunControl().within(request.seconds.value_or(model.solvers.seconds));
    const SharedAnswer answer = solveModel(model, control);
    const std::optional<Conflict> conflict =
        answer->isInfeasible() ? findConflict(*model.graph, control) : std::nullopt;
    Shading shading = conflict && answer->marginals().empty()
                          ? conflictShading(*model.graph, *conflict)
                          : relaxedShading(*answer);
    shading.tightened = model.clusters;
    shading.onTrial = variablesOnTrial(model);
    Exportable figure =
        graphFigure(toQt(model.name),
                    std::make_shared<const GraphScene>(model.graph, model.positions,
                                                       GraphScene::formNamed(model.form)),
                    std::move(shading));
    figure.notes = notesOn(answer, answer->exactRange());
    if (conflict) {
        figure.notes.push_back(noteOn(*model.graph, *conflict));
    }
    exportTo(annotated(std::move(figure), request.caption), request.output);
    return warnings;
}

} // namespace tightrope::ui
