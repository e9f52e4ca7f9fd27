#pragma once

#include <tightrope/experiment/run/run_record.h>
#include <tightrope/experiment/sweep/experiment_spec.h>
#include <tightrope/io/data_options.h>
#include <tightrope/model/cluster.h>
#include <tightrope/model/factor_graph.h>
#include <tightrope/model/point.h>

#include <filesystem>

namespace tightrope {

/// Names an item of a project for good: ids are never used twice. 0 is no item.
using ItemId = std::int64_t;

/// How a model is solved and rounded, wherever its answer is shown.
struct SolverChoice {
    std::string relaxed = "auto"; ///< Empty leaves that side out.
    std::string exact = "auto";
    int seconds = 60;
    std::string rounding = "largest";
    bool polish = false;
    int draws = 200;
    int seed = 0;

    bool operator==(const SolverChoice& other) const = default;
};

/// Pairs of variable and state.
using StatesRuledOut = std::set<std::pair<int, int>>;

/// A named case of one model; see scenarios.h.
struct Scenario {
    std::string name;
    StatesRuledOut ruledOut;
    std::set<int> switchedOff;
    std::vector<Cluster> clusters;

    bool operator==(const Scenario& other) const = default;
};

struct ProjectModel {
    ItemId id = 0;
    std::string name;
    std::string notes;
    std::shared_ptr<const FactorGraph> graph = std::make_shared<const FactorGraph>();
    /// One for each variable, or none until the model is laid out.
    std::shared_ptr<const std::vector<Point>> positions =
        std::make_shared<const std::vector<Point>>();
    std::vector<Cluster> clusters;
    int gridWidth = 0; ///< Above 0 if the variables fill rows of this length.
    Assignment truth;  ///< May be empty.
    std::string form;  ///< Drawn as "graph", "states" or "pairs"; empty leaves it to the structure.
    SolverChoice solvers;
    /// While the graph has clamps on trial, the evidence that it goes back to. Otherwise whatever
    /// the graph rules out is evidence.
    std::optional<StatesRuledOut> evidenceUnderTrial;
    std::vector<Scenario> scenarios;
    /// What was computed for it, by name, as model_results.h encodes it.
    std::map<std::string, std::shared_ptr<const std::string>, std::less<>> results;

    /// Whether what was computed for one holds for the other. Graphs are compared by address.
    bool posesSameProblem(const ProjectModel& other) const {
        return graph == other.graph && clusters == other.clusters && solvers == other.solvers;
    }
};

struct DataReference {
    /// Absolute here, and stored relative to the project's file. Empty if there is no such file.
    std::filesystem::path path;
    std::string digest;

    bool operator==(const DataReference& other) const = default;
};

inline constexpr std::string_view syntheticPrefix = "synthetic:";

/// Says where data is, and holds none of it; see project_data.h.
struct ProjectDataset {
    ItemId id = 0;
    std::string name;
    DataReference train;
    DataReference test;
    DataSchema schema;
    /// A name for generateData(), in place of `train`. Each run gives the size and the seed.
    std::string synthetic;
    std::shared_ptr<const FactorGraph> graph; ///< What "drawn-graph" samples from; otherwise null.

    /// As `train` takes it: the training file's path, or "synthetic:NAME".
    std::string source() const;
};

/// "unfinished", "converged" or "completed", as a project stores it.
std::string_view statusName(RunStatus status);

struct ProjectRun {
    ItemId id = 0;
    std::string name;
    ItemId dataset = 0;
    ItemId experiment = 0; ///< 0 if the run stands alone.
    int position = 0;      ///< Its place among its experiment's planned runs.
    std::shared_ptr<const RunRecord> record = std::make_shared<const RunRecord>();
    /// Its latest predictions and certificate, by name, as run_results.h encodes them.
    std::map<std::string, std::shared_ptr<const std::string>, std::less<>> results;
};

struct ProjectExperiment {
    ItemId id = 0;
    std::string name;
    ItemId dataset = 0;
    ExperimentSpec spec;
};

/// All that a project holds. A copy is a cheap snapshot, because whatever is large is shared and
/// constant: to change it, put a new one in its place. The store writes only what was replaced.
struct Project {
    std::vector<ProjectModel> models;
    std::vector<ProjectDataset> datasets;
    std::vector<ProjectRun> runs;
    std::vector<ProjectExperiment> experiments;
    ItemId lastId = 0;

    /// Each gives the item a new id, and returns it.
    ItemId add(ProjectModel model);
    ItemId add(ProjectDataset dataset);
    ItemId add(ProjectRun run);
    ItemId add(ProjectExperiment experiment);
    /// A dataset takes its experiments and runs with it, and an experiment its runs.
    void remove(ItemId id);

    /// Null if there is no such item.
    const ProjectModel* model(ItemId id) const { return find(models, id); }
    const ProjectDataset* dataset(ItemId id) const { return find(datasets, id); }
    const ProjectRun* run(ItemId id) const { return find(runs, id); }
    const ProjectExperiment* experiment(ItemId id) const { return find(experiments, id); }
    ProjectModel* model(ItemId id) { return find(models, id); }
    ProjectDataset* dataset(ItemId id) { return find(datasets, id); }
    ProjectRun* run(ItemId id) { return find(runs, id); }
    ProjectExperiment* experiment(ItemId id) { return find(experiments, id); }

    /// Compares contents, not addresses.
    bool operator==(const Project& other) const;

private:
    template <class Items>
    static auto find(Items& items, ItemId id) -> decltype(items.data()) {
        for (auto& item : items) {
            if (item.id == id) {
                return &item;
            }
        }
        return nullptr;
    }
};

/// The saved project with the runs' progress and all that was computed, and without edits that the
/// user may yet discard.
Project withProgressOf(Project saved, const Project& current);

/// False for parses and generated outputs. It needs no data.
bool usesFactorGraphs(const ProjectDataset& dataset, const RunSpec& spec);

} // namespace tightrope
