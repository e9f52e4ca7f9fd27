#include "app/cli/run_report.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/experiment/run/figure_catalogue.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope::cli {
namespace {

const char* runStatusName(const RunRecord& record) {
    return record.status == RunStatus::Converged ? "converged" : "stopped";
}

std::vector<BoundReport> lastBounds(const RunRecord& record) {
    return boundsAt(record, static_cast<int>(record.checkpoints.size()) - 1);
}

Json termsJson(const std::vector<BoundTerm>& terms) {
    Json object = Json::object();
    for (const BoundTerm& term : terms) {
        object[term.name] = term.value;
    }
    return object;
}

/// Counts print as integers.
Json countJson(std::optional<double> count) {
    return count ? Json(static_cast<std::int64_t>(*count)) : Json(nullptr);
}

Json splitJson(const Figures& figures, const std::string& prefix) {
    if (!figures.contains(prefix + "measured")) {
        return nullptr;
    }
    const auto get = [&](std::string_view name) {
        return figure(figures, prefix + std::string(name));
    };
    Json object{{"examples", countJson(get("measured"))},
                {"hinge", orNull(get("hinge") ? get("hinge") : get("output_hinge"))},
                {"hamming", orNull(get("hamming"))},
                {"integral_share", orNull(get("integral_share"))},
                {"integrality_distance", orNull(get("integrality_distance"))},
                {"distance_bounds", get("distance_upper") ? Json{orNull(get("distance_lower")),
                                                                 orNull(get("distance_upper"))}
                                                          : Json(nullptr)}};
    for (const FigureInfo& info : figureCatalogue()) {
        const bool shown = info.name == "measured" || info.name.starts_with("distance_");
        if (info.scope == FigureInfo::Scope::Split && !shown && get(info.name)) {
            object[std::string(info.name)] = *get(info.name);
        }
    }
    return object;
}

std::string describeProgress(const RunRecord& record) {
    const Figures& last = record.checkpoints.back().figures;
    return fmt::format("{} after {:.4g} passes and {:.3g} s",
                       record.status == RunStatus::Completed ? "stopped at the limit"
                                                             : runStatusName(record),
                       last.at("passes"), last.at("seconds"));
}

std::string describeNeed(const BoundReport& report, double target) {
    const std::optional<double> needed = examplesNeeded(report, target);
    return needed ? fmt::format("under {} from {:.0f} examples", target, *needed)
                  : fmt::format("no number of examples brings it under {}", target);
}

void printBoundSummary(const RunRecord& record) {
    Rows rows{{}, {"Bound", "Value", "Standing", "At this loss"}};
    std::vector<std::string> reasons;
    for (const BoundReport& report : lastBounds(record)) {
        std::string standing = report.standing();
        std::vector<std::string> notes = report.unmet();
        if (!report.remark.empty()) {
            notes.push_back(report.remark);
        }
        for (const std::string& reason : notes) {
            if (std::ranges::count(reasons, reason) == 0) {
                reasons.push_back(reason);
            }
            standing +=
                fmt::format(" [{}]", std::ranges::find(reasons, reason) - reasons.begin() + 1);
        }
        rows.push_back({report.name, formatNumber(report.value, 4), standing,
                        report.vacuous() ? describeNeed(report, report.vacuousFrom) : ""});
    }
    if (rows.size() == 2) {
        return;
    }
    for (std::size_t index = 0; index < reasons.size(); ++index) {
        rows.push_back({fmt::format("[{}] {}", index + 1, reasons[index])});
    }
    if (const auto runs = figure(record.facts, "runs_compared")) {
        rows.push_back(
            {fmt::format("Delta is shared among the {} runs of its experiment.", *runs)});
    }
    if (record.facts.contains("feature_bound") && figure(record.facts, "test_examples") == 0) {
        rows.push_back({"For the held-out bound, give --test DATA or --holdout FRACTION."});
    }
    printTable(rows);
}

} // namespace

Json boundJson(const BoundReport& report, std::optional<double> target) {
    return {{"value", report.value},
            {"vacuous", report.vacuous()},
            {"vacuous_from", report.vacuousFrom},
            {"guarantee", report.guarantee()},
            {"unmet", report.unmet()},
            {"terms", termsJson(report.terms)},
            {"inputs", termsJson(report.inputs)},
            {"examples_needed",
             countJson(examplesNeeded(report, target.value_or(report.vacuousFrom)))}};
}

void printBound(const BoundReport& report, std::optional<double> target) {
    Rows rows{{report.name, fmt::format("{} ({})", formatNumber(report.value), report.standing())},
              {"Bounds", report.quantity},
              {"Formula", report.formula}};
    if (report.vacuous() || target) {
        rows.push_back({"At this loss", describeNeed(report, target.value_or(report.vacuousFrom))});
    }
    if (!report.remark.empty()) {
        rows.push_back({"Examples", report.remark});
    }
    for (const std::vector<BoundTerm>* terms : {&report.terms, &report.inputs}) {
        rows.emplace_back();
        for (const BoundTerm& term : *terms) {
            rows.push_back({term.label, formatNumber(term.value)});
        }
    }
    rows.emplace_back();
    for (const BoundCondition& condition : report.conditions) {
        rows.push_back({condition.met() ? "Provided that" : "Not met",
                        condition.met() ? condition.requirement : condition.failure});
    }
    printTable(rows);
}

Json runJson(const RunRecord& record, ItemId id) {
    const Figures last = record.checkpoints.empty() ? Figures{{"passes", 0}, {"seconds", 0}}
                                                    : record.checkpoints.back().figures;
    Json object{{"examples", countJson(figure(record.facts, "examples"))},
                {"dimension", countJson(figure(record.facts, "dimension"))},
                {"passes", countJson(std::ceil(last.at("passes")))},
                {"seconds", last.at("seconds")},
                {"status", runStatusName(record)},
                {"finished", record.finished()},
                {"run", id != 0 ? Json(id) : Json()},
                {"objective", objectiveName(record.spec)},
                {"primal", orNull(figure(last, "primal"))},
                {"dual", orNull(figure(last, "dual"))},
                {"gap", orNull(figure(last, "gap"))},
                {"weight_norm", orNull(figure(last, "weight_norm"))}};
    for (const char* name : {"proposals", "alpha", "log_orderings", "weight_distance",
                             "weight_angle", "beta", "baseline_attachment"}) {
        if (const auto value = figure(last.contains(name) ? last : record.facts, name)) {
            object[name] = *value;
        }
    }
    object["train"] = splitJson(last, "train.");
    object["test"] = splitJson(last, "test.");
    object["bounds"] = Json::object();
    for (const BoundReport& report : lastBounds(record)) {
        object["bounds"][report.name] = boundJson(report);
    }
    for (const RunOption& option : runOptions()) {
        object["options"][option.name] = option.get(record.spec);
    }
    return object;
}

void printRun(const RunRecord& record) {
    if (record.checkpoints.empty()) {
        printTable(
            {{"Stopped before training began, while the data was being turned into features."}});
        return;
    }
    const Figures& last = record.checkpoints.back().figures;
    const RunSpec& spec = record.spec;
    Rows summary{
        {"Model",
         fmt::format("{} weights, structure {}, {} training examples", record.facts.at("dimension"),
                     spec.structure, record.facts.at("examples"))},
        {"Trainer",
         fmt::format("{}, minimising the {} with lambda {:.4g}", spec.trainer,
                     objectiveName(spec) + (trainsOnOutputs(spec) ? " loss" : ""), *spec.lambda)},
        {"Status", describeProgress(record)}};
    for (const char* name :
         {"primal", "dual", "gap", "weight_norm", "proposals", "beta", "log_orderings",
          "weight_distance", "weight_angle", "baseline_attachment"}) {
        if (const auto value = figure(last.contains(name) ? last : record.facts, name)) {
            summary.push_back({std::string(findFigure(name)->label), formatNumber(value, 6)});
        }
    }
    printTable(summary);

    const bool tested = last.contains("test.measured");
    Rows rows{{}, {"", "Training", tested ? "Held out" : ""}};
    for (const FigureInfo& info : figureCatalogue()) {
        const auto training = figure(last, "train." + std::string(info.name));
        const auto heldOut = figure(last, "test." + std::string(info.name));
        const bool unproven =
            info.name == "integrality_distance" && last.contains("train.distance_upper");
        if (training || heldOut || unproven) {
            const auto show = [&](std::optional<double> value) {
                return !value && unproven
                           ? "unproven"
                           : formatNumber(
                                 value, info.name == "measured" || info.name == "weight" ? 10 : 4);
            };
            const bool attachment = info.name == "accuracy" && spec.structure == "parse";
            rows.push_back({attachment ? "Attachment score" : std::string(info.label),
                            show(training), tested ? show(heldOut) : ""});
        }
    }
    printTable(rows);
    printBoundSummary(record);
}

} // namespace tightrope::cli
