#include <tightrope/experiment/sweep/run_history.h>

#include <tightrope/core/error.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/tuning/tuning.h>
#include <tightrope/io/text/bytes.h>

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
    std::set<std::tuple<ItemId, int, int, bool, std::uint64_t, double, std::optional<int>>> listed;
    std::vector<const ProjectRun*> runs;
    for (const ProjectRun& run : project.runs) {
        const RunSpec& spec = run.record->spec;
        if (run.record->started() &&
            (run.experiment == 0 ||
             listed
                 .emplace(run.experiment, spec.fold, spec.partition, spec.stratify, spec.seed,
                          spec.holdout, spec.examples)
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

/// Finds the examples of some data that a project's runs held out, or were tuned on.
class HeldOutFinder {
public:
    HeldOutFinder(const Project& project, const Dataset& data, const RunControl& control)
        : project_(project), data_(data), control_(control), marks_(data.size()) {}

    void add(const ProjectRun& run, const RunRecord& record,
             const char* hashes = blob::otherInputs) {
        const Hashes heldOut = storedHashes(record, hashes);
        markKnown(record, heldOut, data_, marks_);
        // With other columns chosen the inputs differ, but a file's lines are still the same.
        const Dataset* theirs = heldOut.empty() ? nullptr : readAs(*project_.dataset(run.dataset));
        if (theirs == nullptr) {
            return;
        }
        std::vector<bool> theirMarks(theirs->size());
        markKnown(record, heldOut, *theirs, theirMarks);
        for (int example = 0; example < theirs->size(); ++example) {
            if (theirMarks[example]) {
                lines_.insert(theirs->examples[example].line);
            }
        }
    }

    std::vector<bool> marks() const {
        std::vector<bool> all = marks_;
        for (int example = 0; example < data_.size(); ++example) {
            all[example] = all[example] || lines_.contains(data_.examples[example].line);
        }
        return all;
    }

private:
    /// The data's file as this dataset reads it, if it is one of the dataset's own.
    const Dataset* readAs(const ProjectDataset& dataset) {
        const auto [known, isNew] = readings_.try_emplace(dataset.id);
        if (!isNew) {
            return known->second.get();
        }
        for (const DataReference* reference : {&dataset.train, &dataset.test}) {
            if (!known->second && !reference->digest.empty()) {
                known->second =
                    loadIfPresent({data_.name, reference->digest}, dataset.schema, control_);
            }
        }
        return known->second.get();
    }

    const Project& project_;
    const Dataset& data_;
    const RunControl& control_;
    std::vector<bool> marks_;
    std::set<std::int64_t> lines_;
    std::map<ItemId, std::shared_ptr<const Dataset>> readings_;
};

/// Training one of an experiment's runs again gives the same weights, so it pays the same share
/// of delta.
void inheritComparison(const Project& project, RunRecord& record, const RunData& data) {
    const RunSpec resolved = resolve(record.spec, *data.train);
    std::string digest; // Slow to make, and seldom needed.
    for (const ProjectRun& run : project.runs) {
        const auto compared = figure(run.record->facts, FigureId::RunsCompared);
        const auto isSame = [&] {
            const std::optional<Tuning> tuning = tuningOf(*run.record);
            return run.record->spec == resolved || (tuning && tuning->request == record.spec);
        };
        if (compared > figure(record.facts, FigureId::RunsCompared) && isSame()) {
            digest = digest.empty() ? digestOf(data) : digest;
            if (run.record->dataDigest == digest) {
                record.facts[FigureId::RunsCompared] = *compared;
            }
        }
    }
}

/// Whether the options are given a value that the earlier run's tuning chose.
bool adoptsTuning(const RunSpec& spec, const RunRecord& earlier) {
    return std::ranges::any_of(parseTuning(earlier.spec.tune), [&](const SweptOption& tuned) {
        const RunOption& option = findRunOption(tuned.name);
        return !isTuned(spec, tuned.name) && option.get(spec) == option.get(earlier.spec) &&
               option.get(spec) != option.get(RunSpec());
    });
}

} // namespace

RunRecord withHistory(const Project& project, RunRecord record, const RunData& data,
                      const RunControl& control) {
    if (record.started()) {
        return record;
    }
    inheritComparison(project, record, data);

    Recounter recounter(project, control);
    const Dataset& source = data.test && record.spec.folds < 2 ? *data.test : *data.train;
    HeldOutFinder finder(project, source, control);
    const auto checkStop = [&] {
        if (control.shouldStop()) {
            throw ReadingStopped(source.name); // Half a history would give false guarantees.
        }
    };
    for (const ProjectRun* run : runsWithOwnData(project)) {
        if (figure(run->record->facts, FigureId::RunsCompared) > 1) {
            finder.add(*run, *recounter.recordOf(*run));
            checkStop();
        }
        if (adoptsTuning(record.spec, *run->record)) {
            finder.add(*run, *run->record, blob::inputs);
            checkStop();
        }
    }
    if (const std::vector<bool> used = finder.marks(); std::ranges::count(used, true) > 0) {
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
                    const RunControl& control, CertifyOptions options) {
    if (project.run(run) == nullptr) {
        throw Error("the project has no such run");
    }
    const StopCheck checkStop(control);
    Recounter recounter(project, control);
    const auto record = recounter.recordOf(*project.run(run));
    HeldOutFinder finder(project, data, control);
    for (const ProjectRun* other : runsWithOwnData(project)) {
        if (other->id != run && figure(other->record->facts, FigureId::TestExamples) != 0) {
            finder.add(*other, *recounter.recordOf(*other));
            checkStop();
        }
    }
    options.chosenOn = finder.marks();
    return certify(*record, data, delta, control, std::move(options));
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
