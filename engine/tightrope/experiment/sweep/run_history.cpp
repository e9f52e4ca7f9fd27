#include <tightrope/experiment/sweep/run_history.h>

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/experiment/run/resolve.h>

#include <algorithm>
#include <set>

namespace tightrope {
namespace {

/// Gives the runs their held-out hashes, reading each dataset's files once.
class Recounter {
public:
    Recounter(const Project& project, const RunControl& control)
        : project_(project), control_(control) {}

    std::shared_ptr<const RunRecord> recordOf(const ProjectRun& run) {
        if (!needsRecount(*run.record) || figure(run.record->facts, FigureId::TestExamples) == 0) {
            return run.record;
        }
        const ProjectDataset& dataset = *project_.dataset(run.dataset);
        if (dataset.id != loadedId_ || !dataset.synthetic.empty()) {
            loadedId_ = dataset.id;
            data_ = {};
            try {
                data_ = loadRunData(dataset, run.record->spec, control_);
            } catch (const Error&) {
                return run.record; // Its bounds say that the data is needed.
            }
        }
        if (!data_.train) {
            return run.record;
        }
        auto record = std::make_shared<RunRecord>(*run.record);
        recountHeldOut(*record, data_);
        return record;
    }

private:
    const Project& project_;
    const RunControl& control_;
    ItemId loadedId_ = 0;
    RunData data_;
};

/// The started runs, with one to stand for all those of an experiment that split the data alike.
std::vector<const ProjectRun*> runsWithOwnData(const Project& project) {
    std::set<std::tuple<ItemId, int, std::uint64_t, double, std::optional<int>>> listed;
    std::vector<const ProjectRun*> runs;
    for (const ProjectRun& run : project.runs) {
        const RunSpec& spec = run.record->spec;
        if (run.record->started() &&
            (run.experiment == 0 ||
             listed.emplace(run.experiment, spec.fold, spec.seed, spec.holdout, spec.examples)
                 .second)) {
            runs.push_back(&run);
        }
    }
    return runs;
}

/// Marks the examples whose inputs, as the record's model reads them, are among `known`.
void markKnown(const RunRecord& record, const Hashes& known, const Dataset& data,
               std::vector<bool>& marks) {
    const auto map = known.empty() ? std::nullopt : storedFeatureMap(record);
    if (!map) {
        return;
    }
    Hashes inputs;
    try {
        taskOf(*map, data);
        inputs = inputHashes(data, *map);
    } catch (const Error&) {
        return; // That model cannot read this data, so it was never measured on it.
    }
    const std::vector<bool> occurs = occursIn(inputs, known);
    for (int example = 0; example < data.size(); ++example) {
        marks[example] = marks[example] || occurs[example];
    }
}

/// Training one of an experiment's runs again gives the same weights, so it pays the same delta /
/// J.
void inheritComparison(const Project& project, RunRecord& record, const RunData& data) {
    const RunSpec resolved = resolve(record.spec, *data.train);
    for (const ProjectRun& run : project.runs) {
        const auto compared = figure(run.record->facts, FigureId::RunsCompared);
        if (compared > figure(record.facts, FigureId::RunsCompared) &&
            run.record->spec == resolved && run.record->dataDigest == digestOf(data)) {
            record.facts[FigureId::RunsCompared] = *compared;
        }
    }
}

} // namespace

RunRecord withHistory(const Project& project, RunRecord record, const RunData& data) {
    if (record.started()) {
        return record;
    }
    inheritComparison(project, record, data);
    const RunControl unlimited;
    Recounter recounter(project, unlimited);
    const Dataset& source = data.test && record.spec.folds < 2 ? *data.test : *data.train;
    std::vector<bool> used(source.size());
    for (const ProjectRun* run : runsWithOwnData(project)) {
        if (figure(run->record->facts, FigureId::RunsCompared) > 1) {
            const auto earlier = recounter.recordOf(*run);
            markKnown(*earlier, storedHashes(*earlier, blob::otherInputs), source, used);
        }
    }
    if (std::ranges::count(used, true) > 0) {
        const Hashes inputs = inputHashes(source);
        Hashes chosenOn;
        for (int example = 0; example < source.size(); ++example) {
            if (used[example]) {
                chosenOn.push_back(inputs[example]);
            }
        }
        storeHashes(record, blob::chosenOn, chosenOn);
    }
    return record;
}

Certificate certify(const Project& project, ItemId run, const Dataset& data, double delta,
                    const RunControl& control) {
    if (project.run(run) == nullptr) {
        throw Error("the project has no such run");
    }
    const StopCheck checkStop(control);
    Recounter recounter(project, control);
    const auto record = recounter.recordOf(*project.run(run));
    std::vector<bool> chosenOn(data.size());
    for (const ProjectRun* other : runsWithOwnData(project)) {
        if (other->id != run && figure(other->record->facts, FigureId::TestExamples) != 0) {
            const auto rival = recounter.recordOf(*other);
            markKnown(*rival, storedHashes(*rival, blob::otherInputs), data, chosenOn);
            checkStop();
        }
    }
    return certify(*record, data, delta, control, std::move(chosenOn));
}

bool recountReleasedRuns(Project& project, const RunControl& control) {
    Recounter recounter(project, control);
    bool changed = false;
    for (ProjectRun& run : project.runs) {
        // Generated data has no copies to count.
        if (run.record->facts.has(FigureId::TestSeen) && !control.shouldStop()) {
            auto record = recounter.recordOf(run);
            changed = changed || record != run.record;
            run.record = std::move(record);
        }
    }
    return changed;
}

} // namespace tightrope
