#include "app/cli/run_report.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/run/baselines.h>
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

Json baselineJson(const RunRecord& record, Reference baseline) {
    Json object;
    for (const FigureInfo& info : figureCatalogue()) {
        if (const auto value = figure(record.facts, {baseline, info.id})) {
            object[std::string(info.name)] = *value;
        }
    }
    return object;
}

/// A fact of the run, or a figure of its last checkpoint.
std::optional<double> lastValue(const RunRecord& record, FigureId id) {
    const bool isFact = infoOf(id).scope == FigureInfo::Scope::OfRun || record.checkpoints.empty();
    return figure(isFact ? record.facts : record.checkpoints.back().figures, id);
}

std::string describeProgress(const RunRecord& record) {
    const Figures& last = record.checkpoints.back().figures;
    return fmt::format("{} after {:.4g} passes and {:.3g} s",
                       record.status == RunStatus::Completed ? "stopped at the limit"
                                                             : runStatusName(record),
                       last.at(FigureId::Passes), last.at(FigureId::Seconds));
}

std::string describeNeed(const BoundReport& report, double target) {
    const std::optional<double> needed = examplesNeeded(report, target);
    return needed ? fmt::format("under {} from {:.0f} examples", target, *needed)
                  : fmt::format("no number of examples brings it under {}", target);
}

/// A column of figures.
struct FigureColumn {
    const char* heading;
    std::function<std::optional<double>(FigureId)> valueOf;
};

std::vector<FigureColumn> figureColumns(const RunRecord& record) {
    const auto from = [](const Figures& figures, auto subject) {
        return [&figures, subject](FigureId id) { return figure(figures, {subject, id}); };
    };
    const Figures& last = record.checkpoints.back().figures;
    std::vector<FigureColumn> columns{
        {"Training", from(last, Split::Train)},
        {"Held out", from(last, Split::Test)},
        {"Majority label", from(record.facts, Reference::Majority)},
        {"Independent labels", from(record.facts, Reference::Independent)}};
    std::erase_if(columns, [](const FigureColumn& column) {
        return !column.valueOf(FigureId::Measured) && !column.valueOf(FigureId::Hamming);
    });
    return columns;
}

void printSplitFigures(const RunRecord& record) {
    using enum FigureId;
    const std::vector<FigureColumn> columns = figureColumns(record);
    Rows rows{{}, {""}};
    std::ranges::transform(columns, std::back_inserter(rows.back()), &FigureColumn::heading);
    for (const FigureInfo& info : figureCatalogue()) {
        const bool attachment = info.id == Accuracy && trainsParser(record.spec);
        std::vector row{attachment ? "Attachment score" : std::string(info.label)};
        bool known = false;
        for (const FigureColumn& column : columns) {
            const std::optional<double> value = column.valueOf(info.id);
            const bool unproven = info.id == IntegralityDistance && column.valueOf(DistanceUpper);
            known = known || value || unproven;
            row.push_back(!value && unproven ? "unproven"
                          : value || column.valueOf(Measured)
                              ? formatNumber(value, info.unit == FigureUnit::Count ? 10 : 4)
                              : "");
        }
        if (known && info.id != Labelled && info.id != CountedError) {
            rows.push_back(std::move(row));
        }
    }
    if (record.facts.has({Reference::Majority, Hamming})) {
        rows.push_back({fmt::format(
            "Baselines are measured on the {} data.{}",
            baselineSplit(record) == Split::Test ? "held-out" : "training",
            lacksIndependentBaseline(record) ? " For independent labels, give --baselines." : "")});
    }
    printTable(rows);
}

void printBoundSummary(const RunRecord& record) {
    const auto reports = boundsToShow(record, lastBounds(record));
    Rows notes;
    if (!reports.empty()) {
        printBounds(reports);
        if (const auto runs = figure(record.facts, FigureId::RunsCompared)) {
            notes.push_back(
                {fmt::format("Delta is shared among the {} runs of its experiment.", *runs)});
        }
        if (const auto tuned = figure(record.facts, FigureId::TunedSettings)) {
            notes.push_back({fmt::format("The bounds on the training set share delta among the {} "
                                         "settings that tuning could choose.",
                                         *tuned)});
        }
    }
    if (const auto tight = tightByStructure(record)) {
        notes.push_back({*tight});
    }
    if (const auto offer = offerToSetAside(record)) {
        notes.push_back({fmt::format("Nothing was held out. To set {} examples aside for a "
                                     "guarantee, add: --holdout {} --checkpoints 1",
                                     offer->examples, offer->share)});
    } else if (figure(record.facts, FigureId::TestExamples) == 0) {
        notes.push_back({"For the held-out bounds, give --test DATA or --holdout FRACTION."});
    }
    if (!notes.empty()) {
        notes.insert(notes.begin(), Rows::value_type());
        printTable(notes);
    }
}

} // namespace

void printBounds(std::span<const BoundReport> reports) {
    Rows rows{{}, {"Bound", "Value", "Standing", "At this loss"}};
    std::vector<std::string> reasons;
    for (const BoundReport& report : reports) {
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
    for (std::size_t index = 0; index < reasons.size(); ++index) {
        rows.push_back({fmt::format("[{}] {}", index + 1, reasons[index])});
    }
    printTable(rows);
}

Json splitJson(const Figures& figures, Split split) {
    using enum FigureId;
    const auto get = [&](FigureId id) { return figure(figures, {split, id}); };
    if (!get(Measured)) {
        return nullptr;
    }
    Json object{{"examples", countJson(get(Measured))},
                {"hinge", orNull(get(Hinge) ? get(Hinge) : get(OutputHinge))},
                {"hamming", orNull(get(Hamming))},
                {"integral_share", orNull(get(IntegralShare))},
                {"integrality_distance", orNull(get(IntegralityDistance))},
                {"distance_bounds",
                 get(DistanceUpper) ? Json{orNull(get(DistanceLower)), orNull(get(DistanceUpper))}
                                    : Json(nullptr)}};
    for (const FigureInfo& info : figureCatalogue()) {
        const bool shown =
            info.id == Measured || info.id == DistanceLower || info.id == DistanceUpper;
        if (!shown && get(info.id)) {
            object[std::string(info.name)] = *get(info.id);
        }
    }
    return object;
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

Json runJson(const RunRecord& record, ItemId run) {
    using enum FigureId;
    const Figures last = record.checkpoints.empty() ? Figures{{"passes", 0}, {"seconds", 0}}
                                                    : record.checkpoints.back().figures;
    Json object{{"examples", countJson(figure(record.facts, Examples))},
                {"dimension", countJson(figure(record.facts, Dimension))},
                {"passes", countJson(std::ceil(last.at(Passes)))},
                {"seconds", last.at(Seconds)},
                {"status", runStatusName(record)},
                {"finished", record.finished()},
                {"run", run != 0 ? Json(run) : Json()},
                {"objective", objectiveName(record.spec)},
                {"primal", orNull(figure(last, Primal))},
                {"dual", orNull(figure(last, Dual))},
                {"gap", orNull(figure(last, Gap))},
                {"weight_norm", orNull(figure(last, WeightNorm))}};
    for (const FigureId id : {Proposals, Alpha, SampledAlpha, LogOrderings, WeightDistance,
                              WeightAngle, Beta, BaselineAttachment}) {
        if (const auto value = lastValue(record, id)) {
            object[std::string(infoOf(id).name)] = *value;
        }
    }
    object["train"] = splitJson(last, Split::Train);
    object["test"] = splitJson(last, Split::Test);
    object["baselines"] = {{"majority", baselineJson(record, Reference::Majority)},
                           {"independent", baselineJson(record, Reference::Independent)}};
    object["tight_by_structure"] = tightByStructure(record).has_value();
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
    using enum FigureId;
    if (record.checkpoints.empty()) {
        printTable(
            {{"Stopped before training began, while the data was being turned into features."}});
        return;
    }
    const RunSpec& spec = record.spec;
    Rows summary{
        {"Model",
         fmt::format("{} weights, structure {}, {} training examples", record.facts.at(Dimension),
                     spec.structure, record.facts.at(Examples))},
        {"Trainer",
         fmt::format("{}, minimising the {} with lambda {:.4g}", spec.trainer,
                     objectiveName(spec) + (trainsOnOutputs(spec) ? " loss" : ""), *spec.lambda)},
        {"Status", describeProgress(record)}};
    for (const FigureId id : {Primal, Dual, Gap, WeightNorm, Proposals, Beta, LogOrderings,
                              WeightDistance, WeightAngle, BaselineAttachment}) {
        if (const auto value = lastValue(record, id)) {
            summary.push_back({std::string(infoOf(id).label), formatNumber(value, 6)});
        }
    }
    printTable(summary);
    printSplitFigures(record);
    printBoundSummary(record);
}

} // namespace tightrope::cli
