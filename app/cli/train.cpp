#include "app/cli/command.h"
#include "app/cli/data_arguments.h"
#include "app/cli/label_report.h"
#include "app/cli/run_report.h"
#include "app/cli/tuning_report.h"

#include <tightrope/experiment/answers/run_json.h>
#include <tightrope/experiment/project/finding_runs.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/project_data.h>
#include <tightrope/experiment/project/project_store.h>
#include <tightrope/experiment/report/tables.h>
#include <tightrope/experiment/run/baselines.h>
#include <tightrope/experiment/run/inspector.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/experiment/sweep/run_history.h>
#include <tightrope/experiment/tuning/tuning.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

/// A default that is only spelt out, as in a report's command, is not.
bool isIgnored(const std::string& name, RunSpec spec, const RunSpec& resolved,
               const Dataset& data) {
    if (optionApplies(name, resolved, data)) {
        return false;
    }
    const RunOption& option = findRunOption(name);
    option.set(spec, option.get({}));
    return option.get(spec) != "auto" || isTuned(spec, name) || resolve(spec, data) != resolved;
}

class Train : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add(
            "data", data_, "DATA",
            "A dataset; synthetic:NAME; or a model file, to sample examples from its graph");
        arguments.add("--test", test_, "DATA", "Held-out data");
        declareTestEncoding(arguments, dataOptions_);
        declareDataOptions(arguments, dataOptions_);
        for (const RunOption& option : runOptions()) {
            const std::string flag = "--" + option.name;
            const std::string help = fmt::format("{} (default: {})", option.help, option.get({}));
            if (option.kind == RunOption::Kind::Flag) {
                arguments.addFlag(flag, flags_[option.name], option.help);
            } else if (option.kind == RunOption::Kind::Choice) {
                arguments.addChoice(flag, given_[option.name], option.choices, help);
            } else if (option.name == "tune") {
                arguments.add(flag, tuned_, "NAME[=A,B,...]", option.help + "; may be repeated");
            } else if (option.name != "seed") {
                arguments.add(flag, given_[option.name],
                              option.kind == RunOption::Kind::Integer ? "N" : "VALUE", help);
            }
        }
        arguments.add("--out", out_, "PROJECT",
                      "Add the run to this project, saving it as it goes");
        arguments.addFlag("--resume", resume_,
                          "Carry on with the project's run on this data and these options");
        arguments.addFlag("--baselines", baselines_,
                          "Also train independent labels, and report them beside the run");
        arguments.addFlag("--by-label", byLabel_,
                          "Also report each label's scores, and the confusion of tags");
    }

    void run(Context& context) override {
        const RunSpec spec = specOf(context);
        if (resume_ && !out_) {
            throw Error("--resume needs --out PROJECT, which holds the run");
        }
        OutputGuard()
            .readsData(data_, dataOptions_)
            .reads(test_.value_or(""))
            .saves(out_.value_or(""));
        ImportedData imported =
            importData(data_, test_.value_or(""), dataOptions_, spec, context.reading());
        context.warn(imported.warnings);
        const RunSpec resolved = resolve(spec, *imported.data.train);
        // Each setting that tuning tries gets its own defaults.
        RunRecord record{.spec = isTuned(spec) ? spec : resolved};
        std::vector<std::string> named;
        for (const auto& [name, value] : given_) {
            if (!isTuned(spec, name)) {
                named.push_back(name);
            }
            if (isIgnored(name, spec, resolved, *imported.data.train)) {
                context.warn(fmt::format("--{} has no effect on this run", name));
            }
        }

        RunHooks hooks{
            .measureWhenStopped = true, .curves = out_.has_value(), .resumable = out_.has_value()};
        std::optional<ProjectStore> store;
        Project project;
        ItemId id = 0;
        bool saveIsOwed = false;
        if (out_) {
            project = loadForWriting(store.emplace(*out_), [&](Project outline) {
                for (const ItemId reading : relinkReadings(outline, imported.entry)) {
                    id = resume_ && id == 0 ? findRunToResume(outline, reading, record.spec, named)
                                            : id;
                }
                return std::vector{id};
            });
            if (resume_ && id == 0) {
                context.warn(
                    "the project has no run on this data with these options, so a new one starts");
            }
            if (id == 0) {
                record = withHistory(project, std::move(record), imported.data, context.reading());
                id = project.add(
                    ProjectRun{.name = fmt::format("{}, {}", imported.entry.name, resolved.trainer),
                               .dataset = addOrRelink(project, imported.entry)});
            } else {
                record = *project.run(id)->record;
                relinkReadings(project, imported.entry);
                // A run goes on with its data as that was generated, or read, when it began.
                const ProjectDataset& own = *project.dataset(project.run(id)->dataset);
                if (!own.synthetic.empty() || !sameData(own, imported.entry)) {
                    imported.data = loadRunData(own, record.spec, context.reading());
                }
            }
            hooks.onSave = [&](const RunRecord& latest) {
                project.run(id)->record = std::make_shared<const RunRecord>(latest);
                saveIsOwed = !store->trySave(project);
            };
        }
        const bool resumed = record.started();
        record = train(std::move(record), imported.data, context.control, hooks);
        if (baselines_ && lacksIndependentBaseline(record)) {
            addIndependentBaseline(record, imported.data, context.control);
            if (hooks.onSave) {
                hooks.onSave(record);
            }
        }
        if (saveIsOwed) {
            store->save(project);
        }
        if (record.checkpoints.empty()) {
            context.warn("stopped before training began, so there are no weights");
            id = resumed || isTuned(record.spec) ? id : 0;
        }
        context.warn(runWarnings(record));
        report(context, record, id, imported.data);
    }

private:
    void report(Context& context, const RunRecord& record, ItemId id, const RunData& data) const {
        const std::optional<LabelScores> scores =
            byLabel_ ? labelScoresOf(context, record, data) : std::nullopt;
        const bool heldOut = baselineSplit(record) == Split::Test;
        const std::optional<Tuning> tuning = tuningOf(record);
        if (context.json) {
            Json object = runJson(record, id);
            if (tuning) {
                object["tuning"] = tuningJson(*tuning);
            }
            if (scores) {
                addLabelJson(*scores, object[heldOut ? "test" : "train"]);
            }
            context.printJson(std::move(object));
            return;
        }
        if (tuning) {
            printTextTable(tuningTable(*tuning));
        }
        if (!tuning || tuning->finished) {
            printRun(record);
        }
        if (scores) {
            printTable({{}, {heldOut ? "On the held-out data:" : "On the training data:"}});
            printLabelScores(*scores);
        }
    }

    static std::optional<LabelScores> labelScoresOf(Context& context, const RunRecord& record,
                                                    const RunData& data) {
        if (record.finished()) {
            const RunInspector inspector(record, data);
            if (!inspector.hasFactorGraphs()) {
                context.warn("--by-label has no effect on this run");
                return std::nullopt;
            }
            Evaluation evaluation = inspector.evaluate(record.checkpoints.back(),
                                                       baselineSplit(record), context.control);
            if (std::ranges::all_of(evaluation.examples, &ExampleFigures::solved)) {
                return std::move(evaluation.scores);
            }
        }
        context.warn("stopped before the labels were scored one by one");
        return std::nullopt;
    }

    RunSpec specOf(const Context& context) {
        for (const auto& [name, set] : flags_) {
            given_[name] = set ? std::optional("true") : std::nullopt;
        }
        if (context.seed) {
            given_["seed"] = std::to_string(*context.seed);
        }
        if (!tuned_.empty()) {
            given_["tune"] = fmt::format("{}", fmt::join(tuned_, "; "));
        }
        std::erase_if(given_, [](const auto& entry) { return !entry.second; });
        if ((test_ ? 1 : 0) + given_.count("holdout") + given_.count("folds") > 1) {
            throw Error("give only one of --test, --holdout and --folds");
        }
        RunSpec spec;
        for (const auto& [name, value] : given_) {
            findRunOption(name).set(spec, typedValue(findRunOption(name), *value));
        }
        return spec;
    }

    std::string data_;
    std::optional<std::string> test_;
    DataOptions dataOptions_;
    std::optional<std::string> out_;
    bool resume_ = false;
    bool baselines_ = false;
    bool byLabel_ = false;
    std::vector<std::string> tuned_;
    std::map<std::string, std::optional<std::string>> given_;
    std::map<std::string, bool> flags_;
};

} // namespace

CommandEntry trainCommand() {
    return describeCommand<Train>(
        {"train", "Train a model, and report its errors, its tightness and its bounds",
         "tightrope train synthetic:planted-clique --examples 1000 --out clique.tightrope"});
}

} // namespace tightrope::cli
