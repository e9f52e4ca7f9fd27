#include "app/python/native/binding.h"

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/experiment/project/stored_rules.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/layout/layout.h>

namespace tightrope::python {
namespace {

/// With one table, all the factors share it.
int addFactors(Graph& graph, int count, Ints scopes, int tableCount, Doubles tables) {
    FactorGraph& edited = graph.edit();
    const int first = edited.factorCount();
    for (std::size_t index = 0; std::cmp_less(index, count); ++index) {
        const std::size_t arity = scopes.size() / count;
        const std::size_t size = tables.size() / tableCount;
        const auto scope = scopes.subspan(index * arity, arity);
        std::cmp_less(index, tableCount)
            ? edited.addFactor(scope, tables.subspan(index * size, size))
            : edited.addFactorLike(scope, first);
    }
    return first;
}

void readField(py::handle value, auto& field) {
    field = value.cast<std::remove_reference_t<decltype(field)>>();
}

void readField(py::handle value, SumRule::Growth& growth) {
    growth = static_cast<SumRule::Growth>(value.cast<int>());
}

void readField(py::handle values, std::vector<CardinalityRule::Quota>& quotas) {
    for (const py::handle row : values) {
        const auto [value, least, most] = row.cast<std::tuple<std::int64_t, int, int>>();
        quotas.push_back({value, least, most});
    }
}

void readField(py::handle values, std::vector<Automaton::Transition>& transitions) {
    for (const py::handle row : values) {
        const auto [from, state, to, score] = row.cast<std::tuple<int, int, int, double>>();
        transitions.push_back({from, state, to, score});
    }
}

/// The kind and the fields have the names that a project stores.
int addRule(Graph& graph, Ints scope, const std::string& kind, const py::dict& fields) {
    const std::array<WideRule, storedRuleKinds.size()> blanks{
        SparseTable(), SumRule(), ParityRule(), AllDifferentRule(), CardinalityRule(), Automaton()};
    WideRule rule = blanks.at(std::ranges::find(storedRuleKinds, kind) - storedRuleKinds.begin());
    const auto read = [&fields](const char* name, auto& field) {
        if (fields.contains(name)) {
            readField(fields[name], field);
        }
    };
    std::visit([&](auto& blank) { ruleFields(blank, read); }, rule);
    return graph.edit().addWideFactor(scope, std::move(rule));
}

/// Roughly how many numbers it holds.
std::size_t sizeOf(const Graph& graph) {
    std::size_t size = graph->variableCount();
    for (int factor = 0; factor < graph->factorCount(); ++factor) {
        size += graph->scope(factor).size() + graph->scores(factor).size();
    }
    return size;
}

Project projectWith(const Graph& graph, const std::string& name = {}) {
    Project project;
    project.add(ProjectModel{.name = name, .graph = graph.snapshot()});
    return project;
}

void bindContents(py::class_<Graph>& graphs) {
    using Self = const Graph&;
    graphs.def("variable_count", [](Self graph) { return graph->variableCount(); })
        .def("factor_count", [](Self graph) { return graph->factorCount(); })
        .def("size", sizeOf)
        .def("states", [](Self graph, int variable) { return graph->states(variable); })
        .def("state_counts", [](Self graph) { return bytesOf(graph->stateCounts()); })
        .def("scope", [](Self graph, int factor) { return bytesOf(graph->scope(factor)); })
        .def("table", [](Self graph, int factor) { return bytesOf(graph->expandedScores(factor)); })
        .def("is_wide", [](Self graph, int factor) { return graph->isWide(factor); })
        .def("variable_name",
             [](Self graph, int variable) { return graph->variableName(variable); })
        .def("state_name",
             [](Self graph, int variable, int state) { return graph->stateName(variable, state); })
        .def("factor_name", [](Self graph, int factor) { return graph->factorName(factor); })
        .def("find_variable",
             [](Self graph, const std::string& name) { return graph->findVariable(name); })
        .def("find_state", [](Self graph, int variable,
                              const std::string& name) { return graph->findState(variable, name); })
        .def("ruled_out", [](Self graph) { return graph->ruledOut(); })
        .def("score_to_beat", [](Self graph) { return graph->scoreToBeat(); })
        .def("score", [](Self graph, Ints assignment) { return graph->score(assignment); })
        .def("equals",
             [](Self graph, Self other) { return *graph.snapshot() == *other.snapshot(); })
        .def("copy", [](Self graph) { return graph; })
        .def(py::pickle(
            [](Self graph) { return partsOf(projectWith(graph)); },
            [](const py::dict& parts) { return Graph(*projectOf(parts).models.at(0).graph); }));
}

void bindEdits(py::class_<Graph>& graphs) {
    using Text = const std::string&;
    graphs
        .def("add_variables",
             [](Graph& graph, Ints states) {
                 const int first = graph->variableCount();
                 std::ranges::for_each(states, [&](int count) { graph.edit().addVariable(count); });
                 return first;
             })
        .def("name_variable",
             [](Graph& graph, int variable, Text name, const std::vector<std::string>& states) {
                 graph.edit().setVariableName(variable, name);
                 graph.edit().setStateNames(variable, states);
             })
        .def("name_factor",
             [](Graph& graph, int factor, Text name) { graph.edit().setFactorName(factor, name); })
        .def("add_factors", addFactors)
        .def("add_rule", addRule)
        .def("set_table",
             [](Graph& graph, int factor, Doubles table) { graph.edit().setScores(factor, table); })
        .def("clamp",
             [](Graph& graph, int variable, int state) { graph.edit().clamp(variable, state); })
        .def("forbid", [](Graph& graph, int variable,
                          int state) { graph.edit().setAllowed(variable, state, false); })
        .def("clear_evidence",
             [](Graph& graph, int variable) { graph.edit().clearEvidence(variable); });
}

std::pair<Graph, std::vector<std::string>> readGraph(const std::string& path,
                                                     const std::optional<std::string>& evidence,
                                                     const std::string& encoding) {
    LoadedModel loaded;
    runStoppably({}, [&](const RunControl& control) {
        loaded = readModel(path, control, encoding);
        if (evidence) {
            std::ranges::move(readEvidence(*evidence, loaded.graph, control, encoding),
                              std::back_inserter(loaded.warnings));
        } else if (const auto beside = evidenceBeside(path)) {
            loaded.warnings.push_back("the evidence in " + beside->string() +
                                      " is not used; give it as evidence=");
        }
    });
    return {Graph(std::move(loaded.graph)), printableAll(loaded.warnings)};
}

Graph readFromProject(const std::string& path, const std::string& model,
                      const std::string& scenario) {
    FactorGraph graph;
    runStoppably({}, [&](const RunControl&) {
        const auto noRuns = [](const Project&) { return std::vector<ItemId>(); };
        graph = *chosenModel(readProject(path, noRuns, OutlineBlobs::Skip), path, model, scenario)
                     .graph;
    });
    return Graph(std::move(graph));
}

std::vector<std::string> writeGraph(const Graph& graph, const std::string& path) {
    OutputGuard().writes(path);
    std::vector<std::string> warnings;
    runStoppably({}, [&, model = graph.snapshot()](const RunControl& control) {
        warnings = writeModel(path, *model, control);
    });
    return printableAll(warnings);
}

void saveAsProject(const Graph& graph, const std::string& path, const std::string& name) {
    const Project project = projectWith(graph, name);
    runStoppably({}, [&](const RunControl&) { ProjectStore(path).save(project); });
}

py::bytearray layOut(const Graph& graph, double seconds) {
    Layout layout;
    runStoppably({0, seconds}, [&, model = graph.snapshot()](const RunControl& control) {
        layout = automaticLayout(*model, control);
    });
    return bytesOf(layout);
}

} // namespace

void bindGraphs(py::module_& module) {
    py::class_<Graph> graphs(module, "Graph");
    graphs.def(py::init());
    bindContents(graphs);
    bindEdits(graphs);
    module.def("read_model", readGraph)
        .def("read_from_project", readFromProject)
        .def("write_model", writeGraph)
        .def("save_as_project", saveAsProject)
        .def("lay_out", layOut);
}

} // namespace tightrope::python
