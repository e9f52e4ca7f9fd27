#include <tightrope/io/model_files.h>

#include <tightrope/io/formats.h>
#include <tightrope/io/models/evidence.h>
#include <tightrope/io/models/reading.h>
#include <tightrope/io/text/output_file.h>
#include <tightrope/io/text/source.h>

namespace tightrope {
namespace {

FactorGraph withEvidenceAsFactors(const FactorGraph& graph) {
    FactorGraph folded = graph;
    for (const auto& [variable, first] : graph.ruledOut()) {
        if (folded.isAllowed(variable, first)) {
            continue;
        }
        std::vector<double> scores(graph.states(variable));
        for (int state = 0; state < graph.states(variable); ++state) {
            scores[state] = graph.isAllowed(variable, state) ? 0 : forbidden;
        }
        folded.addFactor(std::span(&variable, 1), scores);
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
                                    const RunControl& control) {
    const Format& format = formatToWrite(path, FileKind::Model);
    Written written;
    try {
        written = graph.ruledOut().empty()
                      ? format.writeModel(graph, control)
                      : format.writeModel(withEvidenceAsFactors(graph), control);
    } catch (const Error& error) {
        throw Error(path.string(), 0, error.cause(), error.kind());
    }
    writeFile(path, written.text, control);
    return written.warnings;
}

} // namespace tightrope
