#include "app/cli/command.h"
#include "app/cli/data_arguments.h"
#include "app/cli/experiment_report.h"

#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/project/finding_runs.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/sweep/experiment.h>
#include <tightrope/experiment/sweep/extension.h>
#include <tightrope/experiment/sweep/run_history.h>
#include <tightrope/experiment/sweep/shards.h>
#include <tightrope/experiment/sweep/stored_queue.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

std::pair<std::string, std::string> splitSetting(const std::string& flag, const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
        throw Error(fmt::format("{} takes NAME=VALUE, not '{}'", flag, text));
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

class RunCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("project", file_, "FILE", "The project; with --data it is made if need be");
        arguments.add("--data", data_, "DATA",
                      "Add an experiment on this data, given as to 'train'");
        arguments.add("--test", test_, "DATA", "The experiment's held-out data");
        declareTestEncoding(arguments, options_);
        declareDataOptions(arguments, options_);
        arguments.add("--set", settings_, "NAME=VALUE",
                      "Fix an option of 'train'; may be repeated");
        arguments.add("--sweep", sweeps_, "NAME=A,B,...",
                      "Sweep an option of 'train'; may be repeated");
        arguments.add("--seeds", seeds_, "N", "Repeat every setting with this many seeds");
        arguments.add("--folds", folds_, "N", "Cross-validate every setting");
        arguments.add("--repeats", repeats_, "N",
                      "Repeat the cross-validation on this many partitions");
        arguments.addFlag("--shuffled-control", shuffledControl_,
                          "Repeat every run on shuffled labels");
        arguments.add("--experiment", experiment_, "NAME|ID",
                      "The experiment to train, export, extend or copy; the latest by default");
        arguments.addFlag("--extend", extend_,
                          "Add the values of --sweep to it, or raise its --seeds or --repeats");
        arguments.addFlag("--copy", copy_, "Add a copy of it, with the options given here changed");
        arguments.addFlag("--plan-only", planOnly_, "Change the project, but train nothing");
        arguments.add("--relink", relinks_, "FILE", "Data that has moved; may be repeated");
        arguments.add("--shard", shard_, "I/N", "Train one of N shares of the runs; needs --out");
        arguments.add("--out", part_, "PART", "Leave the project as it is, and work in this copy");
        report_.declare(arguments);
    }

    void run(Context& context) override {
        checkUsage(context);
        ProjectStore store(part_.value_or(file_));
        Project project = open(store, context);
        for (const std::string& file : relinks_) {
            relink(project, file, context.reading());
        }
        const ItemId chosen = choose(project, context);
        if (part_) {
            resumeShard(project, loadForWriting(store), *part_);
        }
        recountReleasedRuns(project, context.control);
        std::vector<ItemId> runs =
            shard_ ? runsOfShard(project, *shard_) : unfinishedRuns(project, chosen);
        if (planOnly_) {
            runs.clear();
        }
        requireData(project, runs, context.reading());
        std::vector<RunFailure> failures;
        // A finished project can be reported even where it cannot be written.
        if (!runs.empty() || data_ || extend_ || copy_ || part_ || !relinks_.empty()) {
            failures = runAndStore(project, store, runs, context.control,
                                   [this](const QueueProgress& progress) { show(progress); });
        }
        for (const RunFailure& failure : failures) {
            printError(fmt::format("{}: {}", project.run(failure.run)->name, failure.cause));
        }
        report_.print(project, chosen, context);
        if (!failures.empty()) {
            throw Error(fmt::format("{} of {} runs failed", failures.size(), runs.size()),
                        Error::Kind::Failure);
        }
    }

private:
    Project open(ProjectStore& store, const Context& context) const {
        const ReadingControl reading = context.reading();
        OutputGuard guard = report_.guardOutputs();
        guard.saves(part_.value_or(file_)).reads(part_ ? file_ : "");
        guard.readsData(data_.value_or(""), options_).reads(test_.value_or(""));
        for (const std::string& file : relinks_) {
            guard.reads(file);
        }
        Project project = part_   ? ProjectStore(file_).load()
                          : data_ ? loadForWriting(store)
                                  : store.load();
        guard.readsDataOf(project);
        return project;
    }

    void checkUsage(const Context& context) const {
        if (shard_ && !part_) {
            throw Error("--shard needs --out PART, because shards cannot share one file");
        }
        if ((data_ ? 1 : 0) + (extend_ ? 1 : 0) + (copy_ ? 1 : 0) > 1 || (data_ && experiment_)) {
            throw Error(
                "give only one of --data, --extend and --copy, and --experiment without --data");
        }
        const bool changesRuns = !settings_.empty() || shuffledControl_ || context.seed;
        const bool describes = changesRuns || !sweeps_.empty() || seeds_ || folds_ || repeats_;
        if (!data_ && (test_ || options_ != DataOptions() || (describes && !extend_ && !copy_))) {
            throw Error(
                "options that describe an experiment need --data; a stored one keeps its own, "
                "unless you --extend or --copy it");
        }
        if (extend_ && changesRuns) {
            throw Error(
                "--extend keeps the runs that there are, and takes only --sweep, --seeds and "
                "--repeats; for other changes use --copy");
        }
    }

    /// The experiment that the command is about, or 0 for all of them.
    ItemId choose(Project& project, Context& context) const {
        if (data_) {
            return addRequested(project, context);
        }
        if (!experiment_ && !extend_ && !copy_) {
            return 0;
        }
        const ProjectExperiment source = findExperiment(project, experiment_);
        if (copy_) {
            ExperimentCopy copy =
                planCopy(project, source.id, described(source.spec, context), context.reading());
            return addExperiment(project, source.dataset, copy.spec, std::move(copy.name),
                                 copy.history);
        }
        if (extend_) {
            extend(project, source, context);
        }
        return source.id;
    }

    void extend(Project& project, const ProjectExperiment& source, Context& context) const {
        if (folds_.value_or(source.spec.folds) != source.spec.folds) {
            throw Error(
                "other folds would share no run with these; for more folds give --repeats N, "
                "or else use --copy");
        }
        const ExperimentSpec spec =
            extended(source.spec, described({}, context).sweeps, seeds_.value_or(source.spec.seeds),
                     repeats_.value_or(source.spec.repeats));
        if (spec == source.spec) {
            context.warn("the experiment has all those runs already");
        }
        extendExperiment(project, source.id,
                         planExtension(project, source.id, spec, context.reading()));
    }

    /// With what the flags say in place of what it had.
    ExperimentSpec described(ExperimentSpec spec, const Context& context) const {
        spec.base.seed = context.seed.value_or(spec.base.seed);
        std::vector<SweptOption> earlier = std::exchange(spec.sweeps, {});
        const auto forget = [&](const std::string& name) {
            std::erase_if(earlier, [&](const SweptOption& sweep) { return sweep.name == name; });
        };
        for (const std::string& setting : settings_) {
            const auto [name, value] = splitSetting("--set", setting);
            findRunOption(name).set(spec.base, typedValue(findRunOption(name), value));
            forget(name);
        }
        for (const std::string& sweep : sweeps_) {
            const auto [name, values] = splitSetting("--sweep", sweep);
            spec.sweeps.push_back(parseSweep(name, values));
            forget(name);
        }
        spec.sweeps.insert(spec.sweeps.begin(), earlier.begin(), earlier.end());
        spec.seeds = seeds_.value_or(spec.seeds);
        spec.folds = folds_.value_or(spec.folds);
        spec.repeats = repeats_.value_or(spec.folds > 0 ? spec.repeats : 1);
        spec.shuffledControl = spec.shuffledControl || shuffledControl_;
        return spec;
    }

    /// Giving the same command again carries on with the experiment that it made.
    ItemId addRequested(Project& project, Context& context) const {
        const ExperimentSpec spec = described({}, context);
        const auto splitsData = [](const PlannedRun& run) {
            return run.spec.folds > 0 || run.spec.holdout > 0;
        };
        if (test_ && std::ranges::any_of(planRuns(spec), splitsData)) {
            throw Error("give only one of --test, holdout and folds");
        }
        const ImportedData imported =
            importData(*data_, test_.value_or(""), options_, spec.base, context.reading());
        context.warn(imported.warnings);
        return findOrAddExperiment(project, imported, spec, context.reading());
    }

    void show(const QueueProgress& progress) {
        if (sinceShown_.seconds() >= 2) {
            sinceShown_ = {};
            fmt::print(stderr, "{} of {} runs finished{}\n", progress.finished, progress.total,
                       progress.secondsLeft
                           ? fmt::format(", about {:.0f} s left", *progress.secondsLeft)
                           : "");
        }
    }

    std::string file_;
    std::optional<std::string> data_;
    std::optional<std::string> test_;
    DataOptions options_;
    std::vector<std::string> settings_;
    std::vector<std::string> sweeps_;
    std::optional<int> seeds_;
    std::optional<int> folds_;
    std::optional<int> repeats_;
    bool shuffledControl_ = false;
    std::optional<std::string> experiment_;
    bool extend_ = false;
    bool copy_ = false;
    bool planOnly_ = false;
    std::vector<std::string> relinks_;
    std::optional<std::string> shard_;
    std::optional<std::string> part_;
    ExperimentReport report_;
    Stopwatch sinceShown_;
};

} // namespace

CommandEntry runCommand() {
    return describeCommand<RunCommand>(
        {.name = "run",
         .summary = "Train a project's unfinished runs, or add an experiment and train it",
         .example =
             "tightrope run sweep.tightrope --data synthetic:multi-label --sweep lambda=0.1,1 "
             "--seeds 3"});
}

} // namespace tightrope::cli
