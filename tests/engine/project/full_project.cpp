#include "tests/engine/project/full_project.h"

namespace tightrope::test {
namespace {

template <class Value>
std::shared_ptr<const Value> constant(Value value) {
    return std::make_shared<const Value>(std::move(value));
}

FactorGraph fullGraph() {
    FactorGraph graph;
    graph.addVariable(2, "größe");
    graph.addVariable(2, "'); DROP TABLE parts; --");
    graph.addVariable(2);
    graph.setStateNames(0, {"<b>", "=1+1"});
    graph.addFactor({1, 0}, {0.1, forbidden, 5e-324, -1e290});
    graph.addFactorLike(std::vector{1, 2}, 0);
    graph.addFactor({0, 2}, {0, 1.0 / 3, 0, 0});
    graph.addFactor({}, {2});
    graph.setFactorName(1, "\"twin\"");
    graph.setAllowed(2, 1, false);
    return graph;
}

FactorGraph graphOfRules() {
    FactorGraph graph;
    for (const char* name : {"Algebra", "Biology", "Chemistry"}) {
        graph.setStateNames(graph.addVariable(2, name), {"Monday", "Tuesday"});
    }
    graph.noteRule(graph.addFactor({0, 1}, {forbidden, 0, 0, 0}),
                   {"At most one", hardCost, {0, 0}});
    graph.noteRule(graph.addFactor({2, 1}, {0, 1.5, 1.5, 0}), {"Disagree", 1.5});
    graph.setSwitchedOff(graph.addFactorLike(std::vector{0, 2}, 1), true);
    const std::vector scope{2, 0, 1};
    const StateNumbers places{{0, 1}, {0, 1}, {0, 1}};
    for (const WideRule& rule : std::vector<WideRule>{
             SparseTable{-0.25, {1, 1, 0, 0, 0, 1}, {2, forbidden}},
             SumRule{{{0, 3}, {-1, 1}, {0, 2}}, 1, 4, 0.5, SumRule::Growth::Quadratic},
             SumRule{.weights = places, .least = 3, .isNegated = true},
             ParityRule{places, true, 0.75}, AllDifferentRule{places, 0.125, true},
             CardinalityRule{places, {{1, 1, 2}}, 3, true},
             Automaton{
                 {0, forbidden}, {0, -1}, {{0, 0, 0}, {0, 1, 1, 0.5}, {1, 0, 0}, {1, 1, 1}}}}) {
        graph.addWideFactor(scope, rule);
    }
    graph.setSwitchedOff(graph.addFactorLike(std::vector{0, 1, 2}, 4), true);
    graph.setScoreToBeat(-7.5);
    return graph;
}

RunSpec fullSpec() {
    return {.structure = "tree",
            .scale = "unit",
            .trainer = "subgradient",
            .inference = "exact",
            .costs = "uniform",
            .constraints = "none",
            .lambda = 0.1 + 0.2,
            .gap = 0.02,
            .passes = 7,
            .start = "1,2,3",
            .randomScale = 0.5,
            .loss = "additive",
            .proposals = "5",
            .distortion = "zero-one",
            .decoder = "exact",
            .parts = "arcs",
            .examples = 3,
            .holdout = 0.25,
            .folds = 3,
            .fold = 2,
            .shuffleLabels = true,
            .checkpoints = 9,
            .delta = 0.1,
            .seed = 18'446'744'073'709'551'557U};
}

} // namespace

Project fullProject(const std::filesystem::path& folder) {
    Project project;
    project.remove(project.add(ProjectModel()));
    project.add(ProjectModel{
        .name = "Triangle",
        .notes = "Two\nlines",
        .graph = constant(fullGraph()),
        .positions = constant(std::vector<Point>{{0, 0}, {1.5, -2}, {0.1, 3}}),
        .clusters = {{Cluster::Kind::Cycle, {0, 2, 1}}, {Cluster::Kind::Joint, {0, 1, 2}}},
        .gridWidth = 3,
        .truth = {1, 0, 0}});
    project.add(ProjectModel{.name = "Empty"});
    const auto samples = (folder / "../samples").lexically_normal();
    const ItemId fruit = project.add(ProjectDataset{.name = "fruit",
                                                    .train = {samples / "fruit.arff", "0123"},
                                                    .test = {samples / "fruit.csv", "4567"},
                                                    .schema = {.format = "arff",
                                                               .labelNames = {"ripe", "sweet"},
                                                               .nominalColumns = {"colour"},
                                                               .ignoredColumns = {"name"},
                                                               .columns = 6,
                                                               .firstIndex = 0,
                                                               .twoClass = true}});
    const ItemId drawn = project.add(ProjectDataset{
        .name = "drawn", .synthetic = "drawn-graph", .graph = constant(fullGraph())});
    const ItemId sweep = project.add(
        ProjectExperiment{.name = "Sweep",
                          .dataset = fruit,
                          .spec = {fullSpec(), {{"lambda", {"0.1", "1"}}}, 2, 3, true}});
    std::vector<double> sparse(1000);
    sparse[998] = -0.7;
    RunRecord record{.spec = fullSpec(),
                     .dataDigest = "89ab",
                     .facts = {{"examples", 3}, {"runs_compared", 24}},
                     .checkpoints = {{{{"passes", 0}, {"seconds", 1e-7}}, nullptr},
                                     {{{"passes", 1}, {"primal", 2.0 / 3}}, constant(sparse)},
                                     {{{"passes", 2}}, constant(std::vector{0.1, -2.0, 3e300})}},
                     .blobs = {{blob::featureMap, constant(std::string("\0\xff", 2))},
                               {"resume", constant(std::string())}},
                     .needsEveryLabel = true};
    project.add(ProjectRun{.name = "Paused",
                           .dataset = fruit,
                           .experiment = sweep,
                           .position = 5,
                           .record = constant(record)});
    record.facts.erase("runs_compared");
    for (const RunStatus status : {RunStatus::Converged, RunStatus::Completed}) {
        record.status = status;
        project.add(ProjectRun{.name = "Done", .dataset = drawn, .record = constant(record)});
    }
    return project;
}

Project fullProjectOfVersionTwo(const std::filesystem::path& folder) {
    Project project = fullProject(folder);
    project.add(ProjectModel{.name = "Rules",
                             .graph = constant(graphOfRules()),
                             .form = "states",
                             .solvers = {"glpk", "enumeration", 5, "independent", true, 30, 4}});
    project.datasets[0].schema.encoding = "KOI8-R";
    RunRecord record = *project.runs[0].record;
    record.checkpoints.back().state = {
        .measured = true, .provisional = true, .interrupted = true, .look = 2};
    record.looks = 3;
    project.runs[0].record = constant(record);
    return project;
}

} // namespace tightrope::test
