#include "app/cli/model_input.h"

#include "app/cli/data_arguments.h"

#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/io/formats.h>
#include <tightrope/model/editing/graph_edits.h>
#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/evidence.h>

namespace tightrope::cli {

namespace {

/// Whatever cannot be read is left for the readers of models to explain.
std::optional<Project> modelsOfProject(const std::string& file) {
    if (std::error_code absent;
        !file.ends_with(projectExtension) && (!std::filesystem::is_regular_file(file, absent) ||
                                              kindOfFile(file) != FileKind::Project)) {
        return std::nullopt;
    }
    return readProject(
        file, [](const Project&) { return std::vector<ItemId>(); }, OutlineBlobs::Skip);
}

} // namespace

void ModelChoice::declare(Arguments& arguments) {
    arguments.add("--model", model_, "NAME",
                  "In a project: which of its models, if it has several");
    arguments.add("--scenario", scenario_, "NAME", "In a project: one of that model's scenarios");
}

OutputGuard& ModelChoice::protect(const std::string& file, OutputGuard& guard) {
    const std::optional<Project> project = modelsOfProject(file);
    return project ? guard.readsDataOf(*project) : guard;
}

std::optional<ModelChoice::Chosen> ModelChoice::read(const std::string& file) const {
    const std::optional<Project> project = modelsOfProject(file);
    if (!project) {
        if (isGiven()) {
            throw Error(file, 0,
                        "--model and --scenario choose within a project, and this is not one");
        }
        return std::nullopt;
    }
    const ProjectModel model = chosenModel(*project, file, model_, scenario_);
    Chosen chosen{{*model.graph, "project", {}}, model.clusters};
    if (const std::vector<int> tried = variablesOnTrial(model); !tried.empty()) {
        chosen.model.warnings.push_back("the model was saved with trial clamps, which apply: " +
                                        namesInBrief(*model.graph, tried));
    }
    return chosen;
}

void ModelInput::declare(Arguments& arguments) {
    arguments.add("model", model_, "MODEL",
                  "A project, or a model file, compressed or not: " +
                      extensionsToRead(FileKind::Model));
    choice_.declare(arguments);
    arguments.add("--evidence", evidence_, "FILE", "A UAI evidence file");
    declareEncoding(arguments, encoding_);
    arguments.add("--clamp", clamps_, "VAR=STATE",
                  "Fix a variable, by name or by index from 0; repeatable");
    arguments.add("--forbid", forbids_, "VAR=STATE", "Rule a state out; repeatable");
}

OutputGuard& ModelInput::protect(OutputGuard& guard) const {
    return ModelChoice::protect(model_, guard).reads(model_).reads(evidence_.value_or(""));
}

FactorGraph ModelInput::read(Context& context, std::vector<Cluster>* clusters) const {
    std::optional<ModelChoice::Chosen> chosen = choice_.read(model_);
    if (chosen && clusters != nullptr) {
        *clusters = chosen->clusters;
    }
    LoadedModel loaded =
        chosen ? std::move(chosen->model) : readModel(model_, context.reading(), encoding_);
    context.warn(loaded.warnings);
    FactorGraph& graph = loaded.graph;
    if (evidence_) {
        if (chosen) {
            clearAllEvidence(graph); // As in the window, a file replaces the earlier evidence.
        }
        context.warn(readEvidence(*evidence_, graph, context.reading(), encoding_));
    } else if (const auto beside = evidenceBeside(model_)) {
        context.warn("the evidence in " + beside->string() +
                     " is not used; give it with --evidence");
    }
    for (const std::string& clamp : clamps_) {
        const auto [variable, state] = findVariableState(graph, clamp);
        graph.clamp(variable, state);
    }
    for (const std::string& forbid : forbids_) {
        const auto [variable, state] = findVariableState(graph, forbid);
        graph.setAllowed(variable, state, false);
    }
    return std::move(graph);
}

} // namespace tightrope::cli
