#include "app/cli/command.h"
#include "app/cli/data_arguments.h"

#include <tightrope/core/error.h>
#include <tightrope/core/terminal_text.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/survey/model_list.h>
#include <tightrope/experiment/survey/survey_files.h>
#include <tightrope/inference/exact/catalogue.h>
#include <tightrope/inference/relaxed/catalogue.h>
#include <tightrope/io/text/output_file.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

std::vector<std::string> surveyLine(const SurveyRow& row) {
    if (!row.error.empty()) {
        return {row.file, toString(row.outcome), row.cause()};
    }
    const auto& range = row.distanceBounds;
    return {row.file,
            toString(row.outcome),
            std::to_string(row.variables),
            formatNumber(row.fractionalVariables, 10),
            row.tight ? (*row.tight ? "yes" : "no") : "unproven",
            formatNumber(row.gap && row.tight == true ? 0 : row.gap, 4),
            row.distance || !range
                ? formatNumber(row.distance, 4)
                : formatNumber(range->lower, 4) + " to " + formatNumber(range->upper, 4),
            fmt::format("{:.3f}", row.seconds)};
}

void printSurveyRows(const Survey& survey) {
    Rows rows{{"file", "status", "variables", "fractional", "tight", "gap", "distance", "seconds"}};
    std::ranges::transform(survey.rows, std::back_inserter(rows), surveyLine);
    printTable(std::move(rows));
}

void printSpreads(const SurveySummary& summary) {
    Rows rows{{}, {"", "models", "mean", "min", "25%", "median", "75%", "max"}};
    const auto add = [&](const char* name, const Quartiles& spread) {
        if (spread.count == 0) {
            return;
        }
        rows.push_back({name, std::to_string(spread.count)});
        for (const double value : {spread.mean, spread.least, spread.lowerQuartile, spread.median,
                                   spread.upperQuartile, spread.most}) {
            rows.back().push_back(formatNumber(value, 4));
        }
    };
    add("proven gap", summary.gaps);
    add("proven distance", summary.distances);
    if (summary.distances.count < summary.models) {
        add("counted distance", summary.countedDistances);
    }
    printTable(std::move(rows));
}

void printSurveySummary(const SurveySummary& summary, double delta) {
    if (!summary.distanceBound || !summary.notTightBound) {
        return;
    }
    printTable(
        {{},
         {fmt::format("Tight: {} of {} ({:.4g}%). Not tight: {}. Unproven: {}.", summary.tight,
                      counted(summary.models, "model"), 100.0 * summary.tight / summary.models,
                      summary.notTight, summary.models - summary.tight - summary.notTight)}});
    printSpreads(summary);
    Rows bounds{{}, {"Bound", "Value", "Standing", "Bounds"}};
    for (const auto& [name, report] : {std::pair("held-out", &*summary.distanceBound),
                                       std::pair("not-tight", &*summary.notTightBound)}) {
        bounds.push_back({name, formatNumber(report->value), report->standing(), report->quantity});
    }
    bounds.push_back({fmt::format("Each fails with a chance of at most {}, provided that", delta)});
    for (const BoundCondition& condition : summary.distanceBound->conditions) {
        bounds.push_back({"- " + condition.requirement});
    }
    printTable(std::move(bounds));
}

class SurveyCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("models", inputs_, "FILES-OR-FOLDERS",
                      "Model files, and folders to search for them");
        arguments.add("--csv", csv_, "FILE",
                      "Write a row for each model, in place of listing them");
        arguments.add("--delta", delta_, "D", "The chance that each guarantee may fail");
        arguments.add("--time-limit-each", options_.secondsEach, "SECONDS",
                      "Stop solving a model after this long, and go on to the next");
        arguments.addChoice("--only", only_, {"relaxed"},
                            "Leave out exact search, and bound each distance instead");
        arguments.addFlag("--tighten", options_.tighten, "Survey the tightened relaxation");
        arguments.addChoice("--relaxed-solver", options_.relaxedSolver,
                            namesIn(relaxedSolvers(), {"auto"}), "Who solves the relaxations");
        arguments.addChoice("--exact-solver", options_.exactSolver,
                            namesIn(exactSolvers(), {"auto"}), "Who finds the best assignments");
        arguments.addFlag("--with-evidence", options_.appliesEvidence,
                          "Apply the evidence file beside each model, such as a.uai.evid");
        declareEncoding(arguments, options_.encoding);
        arguments.add("--shard", shard_, "I/N", "Solve only the I-th of N shares of the models");
        arguments.addFlag("--merge", merges_,
                          "Solve nothing, and join the files that each shard's --json printed");
    }

    void run(Context& context) override {
        checkSurveyDelta(delta_);
        OutputGuard guard;
        guard.writes(csv_.value_or(""));
        const Survey survey = merges_ ? merge(guard, context) : solve(guard, context);
        const SurveySummary summary = summarise(survey, delta_);
        context.warn(summary.warnings);
        if (csv_) {
            writeFile(*csv_, surveyCsv(survey));
        }
        if (context.json) {
            fmt::print("{}\n", printable(surveyJson(survey, summary, context.warnings())));
            return;
        }
        csv_ ? printTable({{fmt::format("Wrote {} to {}.", counted(summary.models, "row"), *csv_)}})
             : printSurveyRows(survey);
        printSurveySummary(summary, delta_);
    }

private:
    Survey solve(OutputGuard& guard, Context& context) {
        options_.solveExactly = !only_;
        options_.shard = shard_ ? std::optional(parseShard(*shard_)) : std::nullopt;
        ModelList list = findModels(inputs_, context.reading());
        context.warn(list.warnings);
        for (std::size_t index = 0; csv_ && index < list.models.size(); ++index) {
            const std::string& file = list.models[index].file;
            guard.reads(file).reads(evidenceBeside(file).value_or(""));
        }
        return surveyModels(std::move(list.models), options_, context.control);
    }

    Survey merge(OutputGuard& guard, const Context& context) const {
        if (shard_ || only_ || options_.tighten || options_.appliesEvidence) {
            throw Error("--merge solves nothing, so give the options of solving to the shards");
        }
        std::ranges::for_each(inputs_, [&](const std::string& file) { guard.reads(file); });
        return mergeSurveyShards(inputs_, context.reading());
    }

    std::vector<std::string> inputs_;
    std::optional<std::string> csv_;
    std::optional<std::string> only_;
    std::optional<std::string> shard_;
    double delta_ = 0.05;
    bool merges_ = false;
    SurveyOptions options_;
};

} // namespace

CommandEntry surveyCommand() {
    return describeCommand<SurveyCommand>(
        {"survey", "Solve many models, and bound how tight the next one will be",
         "tightrope survey models/ --csv rows.csv"});
}

} // namespace tightrope::cli
