#include <tightrope/experiment/survey/survey_summary.h>

#include <tightrope/bounds/catalogue.h>
#include <tightrope/core/error.h>
#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

Quartiles spreadOf(std::vector<double> values) {
    if (values.empty()) {
        return {};
    }
    std::ranges::sort(values);
    const auto count = static_cast<int>(values.size());
    const auto quantile = [&](double share) {
        const double place = share * (count - 1);
        const auto below = static_cast<int>(place);
        return std::lerp(values[below], values[std::min(below + 1, count - 1)], place - below);
    };
    return {count,          std::accumulate(values.begin(), values.end(), 0.0) / count,
            values.front(), quantile(0.25),
            quantile(0.5),  quantile(0.75),
            values.back()};
}

/// The first of each set of copies. A model that was not read is like no other.
std::vector<const SurveyRow*> distinctRows(const Survey& survey) {
    std::vector<const SurveyRow*> distinct;
    std::set<std::string_view> seen;
    for (const SurveyRow& row : survey.rows) {
        if (row.fingerprint.empty() || seen.insert(row.fingerprint).second) {
            distinct.push_back(&row);
        }
    }
    return distinct;
}

/// The held-out bound on the mean of `loss`, a number in [0, 1] for each row. Copies are evidence
/// against independence, so the larger bound stands: that on all rows, or that on the distinct
/// ones.
BoundReport surveyBound(const Survey& survey, const std::vector<const SurveyRow*>& distinct,
                        BoundInputs inputs, double (*loss)(const SurveyRow&)) {
    const auto boundOn = [&inputs](double total, std::size_t count) {
        inputs.examples = static_cast<double>(count);
        inputs.empirical = total / inputs.examples;
        return evaluateBound("held-out", inputs, {});
    };
    double ofAll = 0;
    double ofDistinct = 0;
    std::ranges::for_each(survey.rows, [&](const SurveyRow& row) { ofAll += loss(row); });
    std::ranges::for_each(distinct, [&](const SurveyRow* row) { ofDistinct += loss(*row); });
    BoundReport report = boundOn(ofAll, survey.rows.size());
    if (BoundReport other = boundOn(ofDistinct, distinct.size()); other.value > report.value) {
        report = std::move(other);
        report.remark = fmt::format("Copies are no further evidence, so the bound counts {}.",
                                    counted(std::ssize(distinct), "distinct model"));
    }
    report.conditions = {
        {"these models and the next are independent draws from one source"},
        {"whatever made the scores was neither trained nor chosen on their inputs"}};
    return report;
}

void addBounds(const Survey& survey, double delta, SurveySummary& summary) {
    const std::vector<const SurveyRow*> distinct = distinctRows(survey);
    summary.distinct = static_cast<int>(distinct.size());
    // Tightening can move a marginal past one half, even in a binary pairwise model.
    const bool isBinaryPairwise =
        !survey.isTightened && std::ranges::all_of(survey.rows, [](const SurveyRow& row) {
            return row.isBinaryPairwise || !row.error.empty();
        });
    summary.distanceBound =
        surveyBound(survey, distinct, {.delta = delta, .binaryPairwise = isBinaryPairwise},
                    [](const SurveyRow& row) { return row.countedDistance(); });
    BoundReport notTight =
        surveyBound(survey, distinct, {.delta = delta},
                    [](const SurveyRow& row) { return row.tight.value_or(false) ? 0.0 : 1.0; });
    notTight.quantity = "the chance that the next model is not tight";
    notTight.formula = "klinv(share not proven tight, ln(1/delta) / m)";
    notTight.terms.front().label = "Share not proven tight";
    summary.notTightBound = std::move(notTight);
}

std::vector<std::string> warningsAbout(const Survey& survey, const SurveySummary& summary) {
    std::vector<std::string> warnings;
    if (survey.shard && survey.shard->count > 1) {
        warnings.push_back(
            fmt::format("this is shard {} of {}, so its figures and bounds rest on {} of the {}",
                        survey.shard->index, survey.shard->count, summary.models,
                        counted(survey.listed, "model")));
    }
    const auto warnOf = [&](int count, std::string_view what, std::string_view consequence) {
        if (count > 0) {
            warnings.push_back(
                fmt::format("{} {}; {}", counted(count, "model"), what, consequence));
        }
    };
    constexpr std::string_view inFull = "the bounds count each as not tight, with a distance of 1";
    warnOf(summary.failed, "could not be read or solved", inFull);
    warnOf(summary.infeasible, "had no allowed assignment", inFull);
    warnOf(summary.stopped, "stopped early", "whatever is unproven counts against the bounds");
    warnOf(summary.models - summary.distinct, "repeated an earlier one",
           "copies add no confidence to the bounds");
    const auto warns = [](const SurveyRow& row) { return !row.warnings.empty(); };
    if (const auto first = std::ranges::find_if(survey.rows, warns); first != survey.rows.end()) {
        warnOf(static_cast<int>(std::ranges::count_if(survey.rows, warns)), "had warnings",
               "the first is: " + first->warnings.front());
    }
    return warnings;
}

} // namespace

void checkSurveyDelta(double delta) {
    if (!(delta > 0 && delta < 1)) {
        throw Error(fmt::format("delta must lie between 0 and 1, not {}", delta));
    }
}

SurveySummary summarise(const Survey& survey, double delta) {
    using enum SurveyRow::Outcome;
    checkSurveyDelta(delta);
    const auto countOf = [&](const auto& value, auto field) {
        return static_cast<int>(std::ranges::count(survey.rows, value, field));
    };
    std::vector<double> gaps;
    std::vector<double> distances;
    std::vector<double> countedDistances;
    for (const SurveyRow& row : survey.rows) {
        if (row.gap && row.distance) {
            gaps.push_back(*row.gap);
            distances.push_back(*row.distance);
        }
        countedDistances.push_back(row.countedDistance());
    }
    SurveySummary summary{.models = static_cast<int>(survey.rows.size()),
                          .tight = countOf(std::optional(true), &SurveyRow::tight),
                          .notTight = countOf(std::optional(false), &SurveyRow::tight),
                          .integral = countOf(std::optional(0), &SurveyRow::fractionalVariables),
                          .infeasible = countOf(Infeasible, &SurveyRow::outcome),
                          .stopped = countOf(Stopped, &SurveyRow::outcome),
                          .failed = countOf(Failed, &SurveyRow::outcome),
                          .gaps = spreadOf(std::move(gaps)),
                          .distances = spreadOf(std::move(distances)),
                          .countedDistances = spreadOf(std::move(countedDistances))};
    if (summary.models > 0) {
        addBounds(survey, delta, summary);
    }
    summary.warnings = warningsAbout(survey, summary);
    return summary;
}

} // namespace tightrope
