#include "app/cli/command.h"
#include "app/cli/data_arguments.h"
#include "app/cli/experiment_report.h"

#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/sweep/experiment.h>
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
        arguments.add("--seeds", spec_.seeds, "N", "Repeat every setting with this many seeds");
        arguments.add("--folds", spec_.folds, "N", "Cross-validate every setting");
        arguments.addFlag("--shuffled-control", spec_.shuffledControl,
                          "Repeat every run on shuffled labels");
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
        const ItemId chosen = data_ ? addRequested(project, context) : 0;
        if (part_) {
            resumeShard(project, loadForWriting(store), *part_);
        }
        for (const std::string& file : relinks_) {
            relink(project, file, context.reading());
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
        if (!runs.empty() || data_ || part_ || !relinks_.empty()) {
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
        if (!data_ && (test_ || options_ != DataOptions() || !settings_.empty() ||
                       !sweeps_.empty() || spec_ != ExperimentSpec() || context.seed)) {
            throw Error(
                "options that describe an experiment need --data; a stored run keeps its own");
        }
    }

    /// Giving the same command again carries on with the experiment that it made.
    ItemId addRequested(Project& project, Context& context) {
        spec_.base.seed = context.seed.value_or(0);
        for (const std::string& setting : settings_) {
            const auto [name, value] = splitSetting("--set", setting);
            findRunOption(name).set(spec_.base, typedValue(findRunOption(name), value));
        }
        for (const std::string& sweep : sweeps_) {
            const auto [name, values] = splitSetting("--sweep", sweep);
            spec_.sweeps.push_back(parseSweep(name, values));
        }
        const auto splitsData = [](const PlannedRun& run) {
            return run.spec.folds > 0 || run.spec.holdout > 0;
        };
        if (test_ && std::ranges::any_of(planRuns(spec_), splitsData)) {
            throw Error("give only one of --test, holdout and folds");
        }
        const ImportedData imported =
            importData(*data_, test_.value_or(""), options_, spec_.base, context.reading());
        context.warn(imported.warnings);
        return findOrAddExperiment(project, imported, spec_, context.reading());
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
    ExperimentSpec spec_;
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
