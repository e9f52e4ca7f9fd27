#include <tightrope/io/model_files.h>

#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/evidence.h>
#include <tightrope/io/models/reading.h>
#include <tightrope/io/models/solution.h>
#include <tightrope/io/text/output_file.h>
#include <tightrope/io/text/source.h>

#include <fmt/format.h>

#include <utility>

namespace tightrope {
namespace {

FactorGraph withoutSwitchedOff(const FactorGraph& graph) {
    FactorGraph rest;
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        rest.addVariable(graph.states(variable),
                         graph.hasVariableName(variable) ? graph.variableName(variable) : "");
        std::vector<std::string> states;
        for (int state = 0; graph.hasStateNames(variable) && state < graph.states(variable);
             ++state) {
            states.push_back(graph.stateName(variable, state));
        }
        rest.setStateNames(variable, std::move(states));
    }
    std::map<const double*, int> copies;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        if (graph.isSwitchedOff(factor)) {
            continue;
        }
        const int copy = rest.factorCount();
        if (graph.isWide(factor)) {
            rest.addWideFactorLike(graph.scope(factor), graph, factor);
        } else if (const auto [first, isNew] =
                       copies.try_emplace(graph.scores(factor).data(), copy);
                   isNew) {
            rest.addFactor(graph.scope(factor), graph.scores(factor));
        } else {
            rest.addFactorLike(graph.scope(factor), first->second);
        }
        rest.setFactorName(copy, graph.hasFactorName(factor) ? graph.factorName(factor) : "");
    }
    rest.setScoreToBeat(graph.scoreToBeat());
    return rest;
}

/// With the evidence as factors, and without those that are switched off.
FactorGraph asWritten(const FactorGraph& graph, const Format& format) {
    FactorGraph folded = graph.switchedOff().empty() ? graph : withoutSwitchedOff(graph);
    int done = -1;
    for (const auto& [variable, first] : graph.ruledOut()) {
        if (std::exchange(done, variable) == variable) {
            continue;
        }
        std::vector<double> scores(graph.states(variable));
        for (int state = 0; state < graph.states(variable); ++state) {
            scores[state] = graph.isAllowed(variable, state) ? 0 : forbidden;
        }
        if (format.takesEvidence) {
            folded.addFactor(std::span(&variable, 1), scores);
        }
        folded.clearEvidence(variable);
    }
    return folded;
}

} // namespace

LoadedModel readModel(const std::filesystem::path& path, const RunControl& control,
                      const std::string& encoding) {
    Source source(path, control, encoding);
    return readModelFrom(source);
}

std::vector<std::string> readEvidence(const std::filesystem::path& path, FactorGraph& graph,
                                      const RunControl& control, const std::string& encoding) {
    Source source(path, control, encoding);
    for (const auto& [variable, state] : parseEvidence(source, graph)) {
        graph.clamp(variable, state);
    }
    return source.warnings();
}

std::optional<std::filesystem::path> evidenceBeside(const std::filesystem::path& model) {
    const std::filesystem::path plain = withoutCompression(model);
    for (std::filesystem::path name :
         {model, plain, std::filesystem::path(plain).replace_extension()}) {
        name += ".evid";
        if (std::error_code absent; is_regular_file(name, absent)) {
            return name;
        }
    }
    return std::nullopt;
}

std::vector<std::string> writeModel(const std::filesystem::path& path, const FactorGraph& graph,
                                    const RunControl& control, std::span<const Cluster> clusters) {
    const Format& format = formatToWrite(path, FileKind::Model);
    const auto write = [&](const FactorGraph& model) {
        return format.writeTightened != nullptr ? format.writeTightened(model, clusters, control)
                                                : format.writeModel(model, control);
    };
    const std::set<int>& off = graph.switchedOff();
    Written written;
    try {
        written = graph.ruledOut().empty() && off.empty() ? write(graph)
                                                          : write(asWritten(graph, format));
    } catch (const Error& error) {
        throw Error(path.string(), 0, error.cause(), error.kind());
    }
    if (!graph.ruledOut().empty() && !format.takesEvidence) {
        written.warnings.emplace_back("this format has no place for evidence, so it is left out");
    }
    if (!off.empty()) {
        written.warnings.push_back(
            off.size() == 1
                ? fmt::format("{} is switched off, so it is left out",
                              inQuotes(graph.factorName(*off.begin())))
                : fmt::format("{} factors are switched off, so they are left out", off.size()));
    }
    writeFile(path, written.text, control);
    return written.warnings;
}

LoadedSolution readSolution(const std::filesystem::path& path, const FactorGraph& graph,
                            const RunControl& control, const std::string& encoding) {
    Source source(path, control, encoding);
    Assignment assignment = parseSolution(source, graph);
    return {std::move(assignment), source.warnings()};
}

void writeSolution(const std::filesystem::path& path, std::span<const int> assignment) {
    const std::string states = fmt::format("{}", fmt::join(assignment, " "));
    writeFile(path, equalsIgnoringCase(withoutCompression(path).extension().native(), ".sol")
                        ? states + '\n'
                        : fmt::format("MPE\n{} {}\n", assignment.size(), states));
}

} // namespace tightrope
