#include "app/python/native/binding.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/answers/run_json.h>
#include <tightrope/experiment/run/predict.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/io/answers/bound_json.h>
#include <tightrope/io/arrays/array_data.h>
#include <tightrope/learning/hinge/pairwise_hinge.h>

namespace tightrope::python {
namespace {

using Output = Array<double>;

void findHinges(std::array<int, 3> shape, Doubles unaries, Ints edges, Doubles tables,
                std::pair<bool, bool> sharing, Ints truths, Output values, Output unaryGradients,
                Output tableGradients, int threads) {
    const auto [examples, variables, states] = shape;
    const PairwiseBatch batch{examples, variables,     states,         edges, unaries,
                              tables,   sharing.first, sharing.second, truths};
    const HingeOutput output{values, unaryGradients, tableGradients};
    // So small a job is over before Ctrl-C could matter, and a thread would double its time.
    constexpr double fewEntries = 2000;
    if (1.0 * examples * states * (variables + 0.5 * std::ssize(edges) * states) < fewEntries) {
        const py::gil_scoped_release released;
        relaxedHinge(batch, output, {.threads = 1});
        return;
    }
    runStoppably({threads, {}},
                 [&](const RunControl& control) { relaxedHinge(batch, output, control); });
}

struct Data {
    std::shared_ptr<const Dataset> dataset;
};

Data makeData(const std::string& kind, int columns, Doubles values, Ints starts, Ints indices,
              Ints nodeCounts, Ints edges, Ints edgeCounts, int edgeColumns, Doubles edgeValues,
              const std::vector<std::string>& labelNames, Ints labels, Doubles weights) {
    const py::gil_scoped_release released;
    return {std::make_shared<const Dataset>(
        datasetFromArrays({.kind = kind,
                           .name = "X",
                           .nodes = {columns, values, starts, indices},
                           .nodeCounts = nodeCounts,
                           .edges = edges,
                           .edgeCounts = edgeCounts,
                           .edgeFeatures = {edgeColumns, edgeValues},
                           .labelNames = labelNames,
                           .labels = labels,
                           .weights = weights}))};
}

RunRecord trainOn(const Data& data, const std::map<std::string, std::string>& options,
                  const Limits& limits) {
    RunRecord record;
    for (const auto& [name, value] : options) {
        const RunOption& option = findRunOption(name);
        option.set(record.spec, typedValue(option, value));
    }
    runStoppably(limits, [&](const RunControl& control) {
        record = train(record, {data.dataset}, control, {.curves = false, .resumable = false});
    });
    if (record.checkpoints.empty() || !record.checkpoints.back().weights) {
        throw Error("the time limit passed before there were any weights", Error::Kind::Failure);
    }
    return record;
}

std::string runReport(const RunRecord& record) {
    Json object{{"status", statusName(record.status)},
                {"figures", record.facts},
                {"bounds", Json::object()},
                {"warnings", runWarnings(record)}};
    object["figures"].update(record.checkpoints.back().figures);
    for (const BoundReport& report :
         boundsAt(record, static_cast<int>(record.checkpoints.size()) - 1)) {
        object["bounds"][report.name] = boundJson(report);
    }
    const std::optional<Tuning> tuning = tuningOf(record);
    object["tuning"] = tuning ? tuningJson(*tuning) : Json();
    for (const RunOption& option : runOptions()) {
        object["options"][option.name] = option.get(record.spec);
    }
    return oneLine(object);
}

/// All examples' labels end to end, each one's two bounds on its distance, and their margins.
py::tuple predictWith(const RunRecord& record, const Data& data, bool isExact, bool withMargins,
                      int threads) {
    std::vector<int> labels;
    std::vector<double> distances;
    std::vector<double> margins;
    runStoppably({threads, {}}, [&](const RunControl& control) {
        const auto found =
            predict(record, *data.dataset, control, {.exact = isExact, .scores = withMargins});
        for (const Prediction& answer : found.examples) {
            labels.insert(labels.end(), answer.labels.begin(), answer.labels.end());
            distances.insert(distances.end(),
                             {answer.distanceLower.value_or(0), answer.distanceUpper.value_or(1)});
            margins.insert(margins.end(), answer.margins.begin(), answer.margins.end());
        }
    });
    return py::make_tuple(bytesOf(labels), bytesOf(distances), bytesOf(margins));
}

std::string certifyOn(const RunRecord& record, const Data& data, double delta, int threads) {
    Certificate found;
    runStoppably({threads, {}}, [&](const RunControl& control) {
        found = certify(record, *data.dataset, delta, control);
    });
    return oneLine(certificateJson(found, record));
}

py::dict partsOfRun(const RunRecord& record) {
    Project project;
    const ItemId dataset = project.add(ProjectDataset());
    project.add(
        ProjectRun{.dataset = dataset, .record = std::make_shared<const RunRecord>(record)});
    return partsOf(project);
}

} // namespace

void bindLearning(py::module_& module) {
    py::class_<Data>(module, "Data").def(py::init(&makeData));
    py::class_<RunRecord>(module, "Run")
        .def(py::init(&trainOn))
        .def("report", runReport)
        .def("weights",
             [](const RunRecord& record) { return bytesOf(*record.checkpoints.back().weights); })
        .def("predict", predictWith)
        .def("certify", certifyOn)
        .def(py::pickle(&partsOfRun, [](const py::dict& parts) {
            return RunRecord(*projectOf(parts).runs.at(0).record);
        }));
    module.def("hinge", findHinges);
}

} // namespace tightrope::python
