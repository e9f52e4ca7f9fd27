#include "ui/pages/experiment/result_views.h"

#include "ui/pages/common/figure_names.h"
#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <tightrope/bounds/bounds.h>
#include <tightrope/experiment/report/tables.h>
#include <tightrope/experiment/run/run_options.h>
#include <tightrope/experiment/sweep/result_queries.h>

#include <algorithm>
#include <ranges>

namespace tightrope::ui {

namespace {

Cell settingCell(const std::string& value) {
    bool isNumber = false;
    const double number = toQt(value).toDouble(&isNumber);
    return {toQt(value), isNumber ? std::optional(number) : std::nullopt};
}

std::vector<Column> settingColumns(const ExperimentResults& results) {
    std::vector<Column> columns;
    columns.reserve(results.swept.size() + 1);
    for (const std::string& name : results.swept) {
        columns.push_back({toQt(name), toQt(findRunOption(name).help)});
    }
    columns.push_back({Tr::tr("Labels"), Tr::tr("A control is trained on shuffled labels.")});
    return columns;
}

std::vector<Cell> settingCells(const std::vector<std::string>& values, bool control) {
    std::vector<Cell> cells;
    std::ranges::transform(values, std::back_inserter(cells), settingCell);
    cells.push_back({control ? Tr::tr("shuffled") : Tr::tr("real")});
    return cells;
}

std::string boundNameOf(const ResultColumn& column) {
    return column.name.substr(column.name.find('.') + 1);
}

/// Adds a heading for each figure and bound, and gives their order.
std::vector<int> addResultColumns(Results& table, const ExperimentResults& results) {
    std::vector<int> order = columnOrder(results);
    for (const int index : order) {
        const ResultColumn& column = results.columns[index];
        table.columns.push_back(
            {columnLabel(column).replace(", ", ",\n"), columnDefinition(column)});
    }
    return order;
}

QString formatResult(const ResultColumn& column, std::optional<double> value) {
    return isShare(column.name) ? formatPercent(withoutNoise(value))
                                : formatFigure(withoutNoise(value));
}

QString whyVacuousOrDiagnostic(const BoundReport& report) {
    QStringList reasons;
    if (report.vacuous()) {
        const BoundTerm& largest = *std::ranges::max_element(report.terms, {}, &BoundTerm::value);
        const std::optional<double> needed = examplesNeeded(report);
        reasons.append(
            Tr::tr("Vacuous: the largest term, %1, is %2%3")
                .arg(toQt(largest.label).toLower(), formatFigure(largest.value),
                     needed ? Tr::tr("; %1 examples would make it informative.")
                                  .arg(formatFigure(needed))
                            : Tr::tr("; more examples alone would not make it informative.")));
    }
    for (const std::string& failure : report.unmet()) {
        reasons.append(Tr::tr("Diagnostic: %1.").arg(toQt(failure)));
    }
    return reasons.join(' ');
}

QString curveName(const ExperimentResults& results, const ResultGroup& group, int against) {
    QStringList parts;
    for (int option = 0; option < std::ssize(results.swept); ++option) {
        if (option != against) {
            parts.append(toQt(results.swept[option] + ' ' + group.values[option]));
        }
    }
    return parts.join(", ");
}

/// Empty unless every other setting on real labels could be tested against the best.
QString howClearly(const ExperimentResults& results, const Comparison& comparison) {
    constexpr double level = 0.05;
    int rivals = 0;
    int worse = 0;
    for (int group = 0; group < std::ssize(results.groups); ++group) {
        if (const auto& contrast = comparison.contrasts[group];
            group != comparison.best && !results.groups[group].control) {
            if (!contrast || !contrast->adjustedP || results.variation == Variation::Seeds) {
                return {};
            }
            ++rivals;
            worse += *contrast->adjustedP < level ? 1 : 0;
        }
    }
    return rivals == 0  ? QString()
           : worse == 0 ? Tr::tr(" No other setting is clearly worse.")
           : worse == rivals
               ? Tr::tr(" Every other setting is clearly worse.")
               : Tr::tr(" It is clearly better than %1 of the %2 others.").arg(worse).arg(rivals);
}

/// Numbers go on a numeric axis, logarithmic if they span orders of magnitude; words are
/// categories.
Axis sweptAxis(const ExperimentResults& results, int against) {
    if (results.swept.empty()) {
        return {.categories = {Tr::tr("all runs")}};
    }
    Axis axis{.title = toQt(results.swept[against])};
    std::vector<double> numbers;
    for (const ResultGroup& group : results.groups) {
        const Cell cell = settingCell(group.values[against]);
        if (!axis.categories.contains(cell.text)) {
            axis.categories.append(cell.text);
            if (cell.number) {
                numbers.push_back(*cell.number);
            }
        }
    }
    if (!numbers.empty() && std::ssize(numbers) == axis.categories.size()) {
        const auto [least, most] = std::ranges::minmax(numbers);
        axis.categories.clear();
        axis.logarithmic = least > 0 && most >= 10 * least;
    }
    return axis;
}

} // namespace

QString columnLabel(const ResultColumn& column) {
    return column.isBound ? boundLabel(boundNameOf(column)) : figureLabel(column.name);
}

QString columnDefinition(const ResultColumn& column) {
    return column.isBound ? boundDefinition(boundNameOf(column)) : figureDefinition(column.name);
}

QString experimentAdvice(const ExperimentResults& results, const Comparison& comparison) {
    const QString figure = toQt(phraseOfFigure(comparison.criterion->name));
    if (!comparison.best) {
        return Tr::tr("No run has a final %1 on held-out data, so none can be preferred.")
            .arg(figure);
    }
    const ResultGroup* best = &results.groups[*comparison.best];
    const QString mean =
        formatResult(results.columns[*comparison.column],
                     estimateOf(results, *comparison.best, *comparison.column)->mean);
    const bool finished =
        std::ranges::count(results.rows, RunStatus::Unfinished, &ResultRow::status) == 0;
    QString words = (finished ? "" : Tr::tr("So far: ")) +
                    (results.swept.empty() ? Tr::tr("The mean held-out %1 is %2.").arg(figure, mean)
                     : comparison.criterion->higherIsBetter
                         ? Tr::tr("The highest mean held-out %1 is %2, with %3.")
                               .arg(figure, mean, curveName(results, *best, -1))
                         : Tr::tr("The lowest mean held-out %1 is %2, with %3.")
                               .arg(figure, mean, curveName(results, *best, -1))) +
                    howClearly(results, comparison);
    const std::optional<int> heldOut = results.column("bound.held-out");
    const Spread bound = heldOut ? best->spreads[*heldOut] : Spread();
    if (bound.count == 0) {
        return words;
    }
    return words + ' ' +
           (bound.guarantees == bound.count && bound.vacuous == 0
                ? Tr::tr(
                      "Guaranteed with %1% confidence: on new data like this, the relaxed answer "
                      "of each such run differs from the exact one by at most %2% on average.")
                      .arg(100 * (1 - highestRun(results, *best, *heldOut)->plan.spec.delta))
                      .arg(100 * roundedUp(bound.most))
            : bound.guarantees > 0 && bound.vacuous < bound.count
                ? Tr::tr("Its held-out bound is a guarantee in only some of its runs; see Bounds.")
                : Tr::tr("Its held-out bound guarantees nothing about new data."));
}

Results runTable(const ExperimentResults& results, const std::map<ItemId, QString>& states) {
    Results table{.title = Tr::tr("Runs"), .columns = settingColumns(results)};
    const bool folded = std::ranges::any_of(
        results.rows, [](const ResultRow& row) { return row.plan.spec.folds > 1; });
    table.columns.push_back({folded ? Tr::tr("Seed, fold") : Tr::tr("Seed")});
    table.columns.push_back({Tr::tr("State"), Tr::tr("Double-click a run to open it.")});
    const std::vector<int> order = addResultColumns(table, results);
    for (const ResultRow& row : results.rows) {
        std::vector<Cell> cells = settingCells(row.plan.values, row.plan.control);
        const RunSpec& spec = row.plan.spec;
        cells.push_back(folded ? Cell{QString("%1, %2").arg(spec.seed).arg(spec.fold)}
                               : settingCell(std::to_string(spec.seed)));
        cells.push_back({states.at(row.run)});
        for (const int index : order) {
            const ResultColumn& column = results.columns[index];
            Cell cell{formatResult(column, row.values[index]), row.values[index]};
            if (const BoundReport* report = column.isBound ? row.bound(column) : nullptr) {
                cell.text +=
                    report->guarantee() && !report->vacuous() ? "" : ' ' + toQt(report->standing());
                cell.toolTip = whyVacuousOrDiagnostic(*report);
            }
            cells.push_back(std::move(cell));
        }
        table.rows.push_back(std::move(cells));
    }
    return table;
}

Results comparisonResults(const ExperimentResults& results, const Comparison& comparison,
                          const std::string& name) {
    Results table = resultsOf(comparisonTable(results, comparison, name));
    for (Column& shown : table.columns) {
        const auto column =
            std::ranges::find(results.columns, shown.title.toStdString(), &ResultColumn::label);
        if (column != results.columns.end()) {
            shown = {shown.title.replace(" (", "\n("), columnDefinition(*column)};
        }
    }
    if (table.bestRow) { // It sorts as a difference of 0.
        std::vector<Cell>& best = table.rows[*table.bestRow];
        std::ranges::find(best | std::views::reverse, "best", &Cell::text)->number = 0;
    }
    return table;
}

Results summaryTable(const ExperimentResults& results, const Comparison& comparison) {
    Results table{.title = Tr::tr("Mean and deviation"),
                  .columns = settingColumns(results),
                  .bestRow = results.groups.size() > 1 ? comparison.best : std::nullopt,
                  .notes = {Tr::tr("± is the deviation over a setting's runs.")},
                  .exportsText = true};
    table.columns.push_back({Tr::tr("Finished"), Tr::tr("The runs that the means are over.")});
    const std::vector<int> order = addResultColumns(table, results);
    for (const ResultGroup& group : results.groups) {
        std::vector<Cell> cells = settingCells(group.values, group.control);
        cells.push_back(countCell(finishedRuns(results, group)));
        for (const int index : order) {
            const ResultColumn& column = results.columns[index];
            const Spread& spread = group.spreads[index];
            const auto mean = spread.count > 0 ? std::optional(spread.mean) : std::nullopt;
            Cell cell{formatResult(column, mean), mean,
                      Tr::tr("Over %Ln run(s)", "", spread.count)};
            cell.text += spread.deviation ? " ± " + formatResult(column, spread.deviation) : "";
            cell.text += spread.vacuous > 0 ? Tr::tr(" vacuous") : "";
            cell.text +=
                column.isBound && spread.guarantees < spread.count ? Tr::tr(" diagnostic") : "";
            cells.push_back(std::move(cell));
        }
        table.rows.push_back(std::move(cells));
    }
    return table;
}

Results boundTable(const ExperimentResults& results) {
    Results table{.title = Tr::tr("Bounds"),
                  .columns = settingColumns(results),
                  .hint = Tr::tr("The bounds appear as runs finish.")};
    table.columns.insert(table.columns.begin(), {Tr::tr("Bound")});
    table.columns.insert(
        table.columns.end(),
        {{Tr::tr("Mean"), Tr::tr("Delta is shared among all the runs compared.")},
         {Tr::tr("Vacuous"),
          Tr::tr("The runs in which it says no more than is known without any data.")},
         {Tr::tr("Guarantee"), Tr::tr("The runs in which all its conditions are met.")},
         {Tr::tr("Why"),
          Tr::tr("For the run where it is highest. Choose a row to read it in full.")}});
    std::vector<int> order = columnOrder(results);
    std::ranges::stable_sort(order, {}, [&](int index) {
        return std::pair(results.overall[index].vacuous, -results.overall[index].guarantees);
    });
    for (const int index : order) {
        const ResultColumn& column = results.columns[index];
        for (const ResultGroup& group : results.groups) {
            const ResultRow* highest = column.isBound ? highestRun(results, group, index) : nullptr;
            if (highest == nullptr) {
                continue;
            }
            const Spread& spread = group.spreads[index];
            const auto outOfAll = [&](int count) {
                return Cell{Tr::tr("%1 of %2").arg(count).arg(spread.count), count};
            };
            const BoundReport& report = *highest->bound(column);
            std::vector<Cell> cells = settingCells(group.values, group.control);
            cells.insert(cells.begin(),
                         {boundLabel(report.name), {}, boundDefinition(report.name)});
            cells.insert(cells.end(), {numberCell(spread.mean),
                                       outOfAll(spread.vacuous),
                                       outOfAll(spread.guarantees),
                                       {whyVacuousOrDiagnostic(report)}});
            table.rows.push_back(std::move(cells));
        }
    }
    return table;
}

SpreadPlot spreadPlot(const ExperimentResults& results, int column, int against) {
    const ResultColumn& shown = results.columns[column];
    SpreadPlot spread{{.title = Tr::tr("%1: mean ± deviation").arg(columnLabel(shown)),
                       .x = sweptAxis(results, against),
                       .y = {.from = std::min(0.0, results.overall[column].least),
                             .percent = isShare(shown.name),
                             .noise = measuringNoise},
                       .hint = Tr::tr("The curves appear as runs finish."),
                       .definition = columnDefinition(shown)}};
    Plot& plot = spread.plot;
    const auto place = [&](const ResultGroup* group) {
        const Cell cell =
            results.swept.empty() ? Cell{Tr::tr("all runs")} : settingCell(group->values[against]);
        return plot.x.categories.isEmpty()
                   ? *cell.number
                   : static_cast<double>(plot.x.categories.indexOf(cell.text));
    };
    std::vector<const ResultGroup*> groups;
    groups.reserve(results.groups.size());
    for (const ResultGroup& group : results.groups) {
        groups.push_back(&group);
    }
    std::ranges::stable_sort(groups, {}, place);
    QStringList settings;
    bool diagnostic = false;
    for (const ResultGroup* group : groups) {
        const QString setting = curveName(results, *group, against);
        if (!settings.contains(setting)) {
            settings.append(setting);
        }
        const Spread& values = group->spreads[column];
        if (values.count == 0) {
            continue;
        }
        diagnostic |= shown.isBound && values.guarantees < values.count;
        QString name = setting.isEmpty() ? Tr::tr("real labels") : setting;
        if (group->control) {
            name =
                setting.isEmpty() ? Tr::tr("shuffled labels") : Tr::tr("%1, shuffled").arg(setting);
        }
        const auto index =
            std::ranges::find(plot.series, name, &Series::name) - plot.series.begin();
        if (index == std::ssize(plot.series)) {
            plot.series.push_back({.name = name,
                                   .kind = plot.x.categories.isEmpty() ? Series::Kind::MarkedLine
                                                                       : Series::Kind::Bars,
                                   .style = plot.x.categories.isEmpty()
                                                ? static_cast<int>(settings.indexOf(setting))
                                                : -1,
                                   .dashes = group->control ? 2 : 0});

            spread.runs.emplace_back();
        }
        const double deviation = values.deviation.value_or(0);
        plot.series[index].add(place(group), values.mean, values.mean - deviation,
                               values.mean + deviation);
        const ResultRow& highest = *highestRun(results, *group, column);
        spread.runs[index].push_back(highest.run);
        if (shown.isBound) {
            plot.vacuousFrom = highest.bound(shown)->vacuousFrom;
        }
    }
    plot.title += diagnostic ? Tr::tr(" (diagnostic)") : "";
    return spread;
}

} // namespace tightrope::ui
