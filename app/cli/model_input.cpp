#include "app/cli/model_input.h"

#include "app/cli/data_arguments.h"

#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/evidence.h>

namespace tightrope::cli {

void ModelInput::declare(Arguments& arguments) {
    arguments.add("model", model_, "MODEL",
                  "A model file, compressed or not: " + extensionsToRead(FileKind::Model));
    arguments.add("--evidence", evidence_, "FILE", "A UAI evidence file");
    declareEncoding(arguments, encoding_);
    arguments.add("--clamp", clamps_, "VAR=STATE",
                  "Fix a variable, by name or by index from 0; repeatable");
    arguments.add("--forbid", forbids_, "VAR=STATE", "Rule a state out; repeatable");
}

OutputGuard& ModelInput::protect(OutputGuard& guard) const {
    return guard.reads(model_).reads(evidence_.value_or(""));
}

FactorGraph ModelInput::read(Context& context) const {
    LoadedModel loaded = readModel(model_, context.reading(), encoding_);
    context.warn(loaded.warnings);
    FactorGraph& graph = loaded.graph;
    if (evidence_) {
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
