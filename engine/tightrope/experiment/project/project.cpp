#include <tightrope/experiment/project/project.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/structured/synthetic.h>

#include <algorithm>
#include <array>

namespace tightrope {
namespace {

template <class Item>
ItemId appendItem(std::vector<Item>& items, Item item, ItemId& lastId) {
    item.id = ++lastId;
    items.push_back(std::move(item));
    return lastId;
}

template <class Value>
bool sameContents(const std::shared_ptr<Value>& a, const std::shared_ptr<Value>& b) {
    return a == b || (a && b && *a == *b);
}

constexpr auto sameBlob = [](const auto& x, const auto& y) {
    return x.first == y.first && sameContents(x.second, y.second);
};

bool sameRecord(const RunRecord& a, const RunRecord& b) {
    const auto sameCheckpoint = [](const Checkpoint& x, const Checkpoint& y) {
        return x.figures == y.figures && x.state == y.state && sameContents(x.weights, y.weights);
    };
    return a.spec == b.spec && a.dataDigest == b.dataDigest && a.status == b.status &&
           a.facts == b.facts && a.looks == b.looks && a.needsEveryLabel == b.needsEveryLabel &&
           std::ranges::equal(a.checkpoints, b.checkpoints, sameCheckpoint) &&
           std::ranges::equal(a.blobs, b.blobs, sameBlob);
}

/// For a run that an extension added at `position`. Runs from there on belong to an extension that
/// was undone, and have no place in this plan.
void takeExtension(Project& saved, const ProjectExperiment& current, int position) {
    if (ExperimentSpec& spec = saved.experiment(current.id)->spec; spec != current.spec) {
        spec = current.spec;
        for (ProjectRun& run : saved.runs) {
            run.experiment =
                run.experiment == current.id && run.position >= position ? 0 : run.experiment;
        }
    }
}

struct SameItem {
    bool operator()(const ProjectModel& a, const ProjectModel& b) const {
        return std::tie(a.id, a.name, a.notes, a.clusters, a.gridWidth, a.truth, a.form,
                        a.solvers) == std::tie(b.id, b.name, b.notes, b.clusters, b.gridWidth,
                                               b.truth, b.form, b.solvers) &&
               a.evidenceUnderTrial == b.evidenceUnderTrial && a.scenarios == b.scenarios &&
               sameContents(a.graph, b.graph) && sameContents(a.positions, b.positions) &&
               std::ranges::equal(a.results, b.results, sameBlob);
    }
    bool operator()(const ProjectDataset& a, const ProjectDataset& b) const {
        return std::tie(a.id, a.name, a.train, a.test, a.schema, a.synthetic) ==
                   std::tie(b.id, b.name, b.train, b.test, b.schema, b.synthetic) &&
               sameContents(a.graph, b.graph);
    }
    bool operator()(const ProjectRun& a, const ProjectRun& b) const {
        return std::tie(a.id, a.name, a.dataset, a.experiment, a.position) ==
                   std::tie(b.id, b.name, b.dataset, b.experiment, b.position) &&
               (a.record == b.record || sameRecord(*a.record, *b.record)) &&
               std::ranges::equal(a.results, b.results, sameBlob);
    }
    bool operator()(const ProjectExperiment& a, const ProjectExperiment& b) const {
        return std::tie(a.id, a.name, a.dataset, a.spec) ==
               std::tie(b.id, b.name, b.dataset, b.spec);
    }
};

} // namespace

std::string ProjectDataset::source() const {
    return synthetic.empty() ? train.path.string() : std::string(syntheticPrefix) + synthetic;
}

std::string_view statusName(RunStatus status) {
    constexpr std::array names{"unfinished", "converged", "completed"};
    return names[static_cast<int>(status)];
}

ItemId Project::add(ProjectModel model) {
    return appendItem(models, std::move(model), lastId);
}

ItemId Project::add(ProjectDataset dataset) {
    return appendItem(datasets, std::move(dataset), lastId);
}

ItemId Project::add(ProjectRun run) {
    return appendItem(runs, std::move(run), lastId);
}

ItemId Project::add(ProjectExperiment experiment) {
    return appendItem(experiments, std::move(experiment), lastId);
}

void Project::remove(ItemId id) {
    if (id == 0) {
        return;
    }
    std::erase_if(models, [id](const auto& item) { return item.id == id; });
    std::erase_if(datasets, [id](const auto& item) { return item.id == id; });
    std::erase_if(experiments,
                  [id](const auto& item) { return item.id == id || item.dataset == id; });
    std::erase_if(runs, [id](const auto& item) {
        return item.id == id || item.dataset == id || item.experiment == id;
    });
}

bool Project::operator==(const Project& other) const {
    return lastId == other.lastId && std::ranges::equal(models, other.models, SameItem()) &&
           std::ranges::equal(datasets, other.datasets, SameItem()) &&
           std::ranges::equal(runs, other.runs, SameItem()) &&
           std::ranges::equal(experiments, other.experiments, SameItem());
}

Project withProgressOf(Project saved, const Project& current) {
    const auto insertIfMissing = []<class Item>(std::vector<Item>& items, const Item* item) {
        if (item != nullptr) {
            const auto at = std::ranges::lower_bound(items, item->id, {}, &Item::id);
            if (at == items.end() || at->id != item->id) {
                items.insert(at, *item);
            }
        }
    };
    for (const ProjectRun& run : current.runs) {
        insertIfMissing(saved.datasets, current.dataset(run.dataset));
        insertIfMissing(saved.experiments, current.experiment(run.experiment));
        if (run.experiment != 0 && saved.run(run.id) == nullptr) {
            takeExtension(saved, *current.experiment(run.experiment), run.position);
        }
        insertIfMissing(saved.runs, &run);
        saved.run(run.id)->record = run.record;
        saved.run(run.id)->results = run.results;
    }
    for (ProjectModel& model : saved.models) {
        if (const ProjectModel* now = current.model(model.id);
            now != nullptr && now->posesSameProblem(model)) {
            model.results = now->results;
        }
    }
    saved.lastId = current.lastId;
    return saved;
}

bool usesFactorGraphs(const ProjectDataset& dataset, const RunSpec& spec) {
    return !trainsParser(spec) && !generatesOutputs(dataset.synthetic);
}

} // namespace tightrope
