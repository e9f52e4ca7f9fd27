#include "tests/support/exercise_reader.h"

#include <tightrope/io/data/reading.h>
#include <tightrope/io/data_summary.h>
#include <tightrope/io/models/evidence.h>
#include <tightrope/io/models/reading.h>
#include <tightrope/io/models/solution.h>

#include <algorithm>
#include <optional>

namespace tightrope::test {
namespace {

template <class Write>
std::optional<Source> writtenUnlessRefused(const Format& format, const Write& write) {
    std::string text;
    try {
        text = write().text;
    } catch (const Error&) {
        return std::nullopt;
    }
    return std::optional<Source>(std::in_place, "written" + std::string(format.extensions[0]),
                                 text);
}

void rewriteModel(const FactorGraph& graph) {
    std::size_t entries = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        entries += graph.scores(factor).size();
    }
    if (entries > 1000 || graph.maxStates() > 1000) {
        return;
    }
    for (const Format& format : formats()) {
        if (format.writeModel != nullptr) {
            auto source =
                writtenUnlessRefused(format, [&] { return format.writeModel(graph, {}); });
            if (source && format.reads() &&
                !std::ranges::equal(format.readModel(*source).stateCounts(), graph.stateCounts())) {
                throw std::logic_error("a model came back with other variables");
            }
        }
    }
}

/// SAT solvers' answers are read only for binary variables, so a text with a "v" gets those.
void exerciseSolution(Source& source) {
    FactorGraph model;
    for (const int states : {2, source.text().find('v') == std::string::npos ? 3 : 2, 2}) {
        model.addVariable(states);
    }
    const Assignment assignment = parseSolution(source, model);
    if (!std::ranges::equal(assignment, model.stateCounts(),
                            [](int state, int states) { return state >= 0 && state < states; })) {
        throw std::logic_error("a solution does not fit its model");
    }
}

void rewriteData(const LoadedData& loaded) {
    const Dataset& data = loaded.data;
    summarise(data);
    Predictions predictions{{"label"}, {}};
    for (const Example& example : data.examples) {
        predictions.examples.push_back({Assignment(example.nodeCount()), {}, 0.0, 1.0});
    }
    formatPredictions(loaded, predictions);
    if (data.features.count > 1000 || data.labelCount() > 1000) {
        return;
    }
    for (const Format& format : formats()) {
        if (format.writeData != nullptr) {
            auto source = writtenUnlessRefused(format, [&] { return format.writeData(data, {}); });
            if (source && readRequested(*source, {}).data.size() != data.size()) {
                throw std::logic_error("data came back with other examples from " +
                                       std::string(format.name));
            }
        }
    }
}

} // namespace

bool exerciseReader(const std::string& name, const std::string& bytes) {
    std::optional<FactorGraph> graph;
    std::optional<LoadedData> loaded;
    try {
        Source source(name, bytes);
        if (name.ends_with(".evid")) {
            FactorGraph model;
            for (const int states : {2, 3, 2}) {
                model.addVariable(states);
            }
            parseEvidence(source, model);
        } else if (name.ends_with(".sol")) {
            exerciseSolution(source);
        } else if (formatToRead(source, FileKind::Unknown).kind == FileKind::Model) {
            graph = readModelFrom(source).graph;
        } else {
            DataPreview preview;
            loaded =
                readRequested(source, {.options = {.labels = name.ends_with(".csv") ? "-1" : ""},
                                       .preview = &preview});
        }
    } catch (const Error& error) {
        if (error.file() != name || error.cause().empty() ||
            error.kind() != Error::Kind::BadInput) {
            throw;
        }
        return false;
    }
    if (graph) {
        rewriteModel(*graph);
    }
    if (loaded) {
        rewriteData(*loaded);
    }
    return true;
}

} // namespace tightrope::test
