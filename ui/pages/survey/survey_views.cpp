#include "ui/pages/survey/survey_views.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <QLocale>

#include <cmath>

namespace tightrope::ui {
namespace {

std::vector<Column> surveyColumns() {
    return {
        {Tr::tr("Model"), Tr::tr("Double-click a row, or press Enter, to open its model.")},
        {Tr::tr("Verdict")},
        {Tr::tr("Variables")},
        {Tr::tr("Fractional"), Tr::tr("The variables that the relaxation leaves undecided.")},
        {Tr::tr("Gap"), Tr::tr("The relaxed score less the best score, where both are proven.")},
        {Tr::tr("Distance"),
         Tr::tr("The integrality distance, or the range in which it is proven to lie. The "
                "bound counts the top of the range.")},
        {Tr::tr("Seconds")},
        {Tr::tr("Note")}};
}

QString verdictOfRow(const SurveyRow& row) {
    using enum SurveyRow::Outcome;
    return row.outcome == Failed       ? Tr::tr("error")
           : row.outcome == Infeasible ? Tr::tr("infeasible")
           : !row.tight                ? Tr::tr("unproven")
           : *row.tight                ? Tr::tr("tight")
                                       : Tr::tr("not tight");
}

QString noteOnRow(const SurveyRow& row) {
    if (!row.error.empty()) {
        return toQt(row.cause());
    }
    QStringList notes;
    if (row.outcome == SurveyRow::Outcome::Stopped) {
        notes << Tr::tr("stopped early");
    }
    for (const std::string& warning : row.warnings) {
        notes << toQt(warning);
    }
    return notes.join("; ");
}

std::vector<Cell> cellsOfRow(const SurveyRow& row, std::string_view folder) {
    const auto ifRead = [&](double value) {
        return row.error.empty() ? std::optional(value) : std::nullopt;
    };
    const DistanceBounds range = row.distanceBounds.value_or(DistanceBounds());
    const std::string_view name =
        std::string_view(row.file).substr(row.file.starts_with(folder) ? folder.size() : 0);
    return {{.text = toQt(name), .toolTip = toQt(row.file)},
            {verdictOfRow(row)},
            numberCell(ifRead(row.variables)),
            numberCell(row.fractionalVariables),
            numberCell(row.gap && row.tight == true ? 0 : row.gap),
            {row.distance ? formatDistance(*row.distance)
                          : formatDistanceRange(range.lower, range.upper),
             row.countedDistance()},
            row.error.empty() ? Cell{QString::number(row.seconds, 'f', 3), row.seconds}
                              : numberCell({}),
            {noteOnRow(row)}};
}

void plotGaps(const Survey& survey, SurveyDisplay& display) {
    display.gaps.series = {{.name = Tr::tr("Tight"), .kind = Series::Kind::Points},
                           {.name = Tr::tr("Not tight"), .kind = Series::Kind::Points}};
    display.rowsOfPoints.resize(2);
    for (int index = 0; index < std::ssize(survey.rows); ++index) {
        if (const SurveyRow& row = survey.rows[index]; row.gap && row.distance) {
            const int series = row.tight.value_or(false) ? 0 : 1;
            display.gaps.series[series].add(*row.distance, *row.gap);
            display.rowsOfPoints[series].push_back(index);
        }
    }
    display.gaps.hint = Tr::tr("No gap is proven, since that needs exact search to finish.");
}

void plotDistances(const Survey& survey, const SurveySummary& summary, Plot& plot) {
    std::vector<double> proven;
    std::vector<double> bounded;
    for (const SurveyRow& row : survey.rows) {
        (row.distance ? proven : bounded).push_back(std::min(row.countedDistance(), 1.0));
    }
    // The bars are centred on round numbers, since 0 and 1/2 are the commonest distances.
    constexpr int steps = 20;
    const double most = summary.countedDistances.most;
    const double top = most > 0.5 + measuringNoise ? 1 : most > 0.1 ? 0.5 : 0.1;
    const double overhang = top / steps / 2;
    const auto barsOf = [&](const QString& name, const std::vector<double>& values) {
        return histogram(name, values, -overhang, top + overhang, steps + 1);
    };
    plot.series = {barsOf(Tr::tr("Proven"), proven)};
    if (!bounded.empty()) {
        plot.series.push_back(barsOf(Tr::tr("Unproven, at its most"), bounded));
    }
}

void wordBounds(const SurveySummary& summary, SurveyDisplay& display) {
    const BoundReport& distance = *summary.distanceBound;
    const BoundReport& notTight = *summary.notTightBound;
    const QString most = formatFigure(roundedUp(distance.value));
    const double leastChance = std::floor(1000 * (1 - notTight.value)) / 1000;
    display.guarantees =
        (distance.vacuous()
             ? Tr::tr("The bound on the expected integrality distance, %1, is vacuous.").arg(most)
             : Tr::tr("The expected integrality distance is at most %1.").arg(most)) +
        ' ' +
        (leastChance > 0 ? Tr::tr("The next model is tight with a chance of at least %1.")
                               .arg(formatPercent(leastChance))
                         : Tr::tr("Nothing is guaranteed of the next model being tight."));
    QStringList conditions;
    for (const BoundCondition& condition : distance.conditions) {
        conditions << toQt(condition.requirement);
    }
    display.conditions = Tr::tr("Each holds with %1% confidence, provided that %2.")
                             .arg(100 * (1 - surveyDelta))
                             .arg(conditions.join(Tr::tr(", and that ")));
    if (!distance.vacuous()) {
        display.distances.references = {
            {Tr::tr("bound on the mean"), distance.value, Qt::Vertical}};
    }
}

} // namespace

SurveyDisplay emptySurveyDisplay() {
    const QString distance = Tr::tr("Integrality distance");
    return {
        .table = {.title = Tr::tr("Survey"),
                  .columns = surveyColumns(),
                  .hint = Tr::tr("Drop a folder of models on the window, or choose one above.")},
        .distances = {.title = Tr::tr("Distances"),
                      .x = {.title = distance},
                      .y = {.title = Tr::tr("Models"), .from = 0, .whole = true}},
        .gaps = {.title = Tr::tr("Gap and distance of each model"),
                 .x = {.title = distance, .noise = measuringNoise},
                 .y = {.title = Tr::tr("Integrality gap"), .noise = measuringNoise},
                 .pointAction = Tr::tr("Click to find its row")}};
}

SurveyDisplay displayOf(const Survey& survey, std::size_t total, std::string_view folder,
                        std::vector<std::string> warnings) {
    SurveyDisplay display = emptySurveyDisplay();
    const SurveySummary summary = summarise(survey, surveyDelta);
    for (const SurveyRow& row : survey.rows) {
        display.table.rows.push_back(cellsOfRow(row, folder));
        display.files.push_back(row.file);
    }
    plotGaps(survey, display);
    plotDistances(survey, summary, display.distances);
    const QString tight = QLocale().toString(summary.tight);
    if (survey.rows.size() < total) {
        display.headline = Tr::tr("%1 tight so far, after %2 of %Ln model(s).", "", total)
                               .arg(tight, QLocale().toString(summary.models));
        return display;
    }
    display.headline = Tr::tr("Tight: %1 of %Ln model(s), or %2.", "", summary.models)
                           .arg(tight, formatPercent(1.0 * summary.tight / summary.models));
    if (const int open = summary.models - summary.tight - summary.notTight; open > 0) {
        display.headline +=
            Tr::tr(" Not tight: %L1. Unproven: %L2.").arg(summary.notTight).arg(open);
    }
    wordBounds(summary, display);
    warnings.insert(warnings.begin(), summary.warnings.begin(), summary.warnings.end());
    display.warnings = listWarnings(warnings, warnings.size());
    return display;
}

} // namespace tightrope::ui
