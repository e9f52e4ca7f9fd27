#include "app/python/native/binding.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/survey/model_list.h>
#include <tightrope/experiment/survey/survey_files.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/inference/rounding/schemes.h>
#include <tightrope/io/answers/full_answer.h>
#include <tightrope/io/answers/proof_report.h>
#include <tightrope/io/proof_files.h>

namespace tightrope::python {
namespace {

/// The options of a call, each of which converts to the type that its place asks for.
class Request {
public:
    struct Option {
        py::object value;

        template <class Value>
        operator Value() const {
            return value.cast<Value>();
        }
    };

    explicit Request(const py::dict& options) : options_(options) {}
    Option operator[](const char* name) const { return {options_[name]}; }

private:
    const py::dict& options_;
};

py::object bytesIf(bool exists, const auto& items) {
    return exists ? py::object(bytesOf(items())) : py::none();
}

/// The marginals and the assignments bypass JSON, which would take as long as solving.
py::tuple solveGraph(const Graph& graph, const py::dict& given, const Limits& limits) {
    const Request request(given);
    const std::string only = request["only"];
    const auto proof = given["proof"].cast<std::optional<std::string>>();
    const bool showsStages = request["stages"];
    const AnalysisOptions options{.relax = only != "exact",
                                  .solveExactly = only != "relaxed",
                                  .boundDistance = only.empty(),
                                  .tighten = request["tighten"],
                                  .best = request["best"],
                                  .relaxed = {.solver = request["relaxed_solver"]},
                                  .exact = {.solver = request["exact_solver"]},
                                  .rounding = {.scheme = request["rounding"],
                                               .polish = request["polish"],
                                               .draws = request["draws"],
                                               .seed = request["seed"]}};
    const Questions questions{.persistency = request["persistency"],
                              .explain = request["explain"],
                              .stateCosts = request["state_costs"],
                              .probabilities = request["probabilities"],
                              .seed = request["seed"]};
    if (proof) {
        OutputGuard().writes(*proof);
        checkProofFileName(*proof);
    }
    FullAnswer answer;
    std::string text;
    runStoppably(limits, [&, model = graph.snapshot()](const RunControl& control) {
        answer = answerInFull(*model, options, questions, proof, control);
        Json object = fullAnswerJson(*model, options, answer, Solutions::LeftOut);
        if (showsStages) {
            object["stages"] = stagesJson(answer.analysis);
        }
        object["warnings"] = answer.warnings;
        text = oneLine(object);
    });
    const Analysis& found = answer.analysis;
    return py::make_tuple(
        text,
        bytesIf(found.relaxed && found.relaxed->hasPoint(),
                [&] {
                    return std::span(found.relaxed->marginals)
                        .first(found.coordinates->variableEntries());
                }),
        bytesIf(found.exact && found.exact->hasAssignment(),
                [&] { return found.exact->assignment; }),
        bytesIf(found.rounded.has_value(), [&] { return found.rounded->assignment; }));
}

std::string checkGraph(const Graph& graph, const std::string& proof) {
    Json object;
    runStoppably({}, [&, model = graph.snapshot()](const RunControl& control) {
        try {
            object = validProofJson(checkProof(*model, proof, control));
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::BadInput) {
                throw;
            }
            object = refusedProofJson(error);
        }
    });
    return oneLine(object);
}

/// Each item is a model with a name, or a path without one.
std::vector<SurveyedModel> surveyedModels(py::handle items) {
    std::vector<SurveyedModel> models;
    for (const auto& [name, graph] : items.cast<std::vector<std::pair<std::string, Graph*>>>()) {
        models.push_back({name, graph != nullptr ? graph->snapshot() : nullptr});
    }
    return models;
}

ModelList withFoldersListed(const std::vector<SurveyedModel>& items, const RunControl& control) {
    ModelList all;
    for (const SurveyedModel& item : items) {
        ModelList own = item.graph ? ModelList{{item}} : findModels({item.file}, control);
        std::ranges::move(own.models, std::back_inserter(all.models));
        std::ranges::move(own.warnings, std::back_inserter(all.warnings));
    }
    return all;
}

/// The parts are surveyed in turn. With a shard or a time limit there must be only one.
std::string surveyGraphs(const py::iterator& parts, const py::dict& given, const Limits& limits) {
    const Request request(given);
    const double delta = request["delta"];
    const auto shard = given["shard"].cast<std::optional<std::string>>();
    const SurveyOptions options{.solveExactly = request["exact"],
                                .tighten = request["tighten"],
                                .relaxedSolver = request["relaxed_solver"],
                                .exactSolver = request["exact_solver"],
                                .secondsEach =
                                    given["time_limit_each"].cast<std::optional<double>>(),
                                .appliesEvidence = request["with_evidence"],
                                .encoding = request["encoding"],
                                .shard = shard ? std::optional(parseShard(*shard)) : std::nullopt};
    Survey whole;
    std::vector<std::string> warnings;
    for (const py::handle part : parts) {
        runStoppably(limits, [&, items = surveyedModels(part)](const RunControl& control) {
            ModelList list = withFoldersListed(items, {.stop = control.stop});
            std::ranges::move(list.warnings, std::back_inserter(warnings));
            std::vector<SurveyRow> rows = std::move(whole.rows);
            whole = surveyModels(std::move(list.models), options, control);
            std::ranges::move(whole.rows, std::back_inserter(rows));
            whole.rows = std::move(rows);
        });
    }
    const py::gil_scoped_release released;
    const SurveySummary summary = summarise(whole, delta);
    std::ranges::copy(summary.warnings, std::back_inserter(warnings));
    return surveyJson(whole, summary, printableAll(warnings));
}

std::vector<std::string> namesOf(const auto& catalogue, std::vector<std::string> names = {}) {
    for (const auto& entry : catalogue) {
        names.emplace_back(entry.name);
    }
    return names;
}

} // namespace

void bindSolving(py::module_& module) {
    module.attr("relaxed_solvers") = namesOf(relaxedSolvers(), {"auto"});
    module.attr("exact_solvers") = namesOf(exactSolvers(), {"auto"});
    module.attr("rounding_schemes") = namesOf(roundingSchemes());
    module.def("solve", solveGraph).def("check", checkGraph).def("survey", surveyGraphs);
}

} // namespace tightrope::python
