#include "ui/pages/model/group_sheet.h"

#include "ui/support/labels.h"

#include <tightrope/model/editing/rule_numbers.h>

namespace tightrope::ui {

namespace {

ScoreSheet sheetOfRule(RuleNumbers numbers, TableUnit unit) {
    if (numbers.values.empty()) {
        return {};
    }
    const auto side = [](const std::string& name, const std::vector<std::string>& entries) {
        SheetVariable made{toQt(name)};
        std::ranges::transform(entries, std::back_inserter(made.states), toQt);
        return made;
    };
    return {.rows = {side(numbers.rowTitle, numbers.rows)},
            .across = numbers.areScores ? SheetVariable{{}, {unitName(unit)}}
                                        : side(numbers.columnTitle, numbers.columns),
            .scores = std::move(numbers.values),
            .unit = numbers.areScores ? unit : TableUnit::Score,
            .isWhole = !numbers.areScores};
}

bool movesChild(const TableGroup& group, const ModelSession& session) {
    return session.childComesFirst() && group.shape.size() > 1;
}

} // namespace

int entryOfCell(int cell, const TableGroup& group, const ModelSession& session) {
    if (!movesChild(group, session)) {
        return cell;
    }
    const int columns = group.shape[0];
    return cell % columns * (group.entries() / columns) + cell / columns;
}

QString titleOf(const TableGroup& group) {
    const auto& [ofVariables, shape, members, isWide] = group;
    if (ofVariables) {
        return Tr::tr("%1 of %2")
            .arg(Tr::tr("%Ln variable(s)", "", std::ssize(members)),
                 Tr::tr("%Ln state(s)", "", shape[0]));
    }
    if (isWide) {
        return Tr::tr("%Ln rule(s) without a table", "", std::ssize(members));
    }
    QStringList sides;
    for (const int side : shape) {
        sides << QString::number(side);
    }
    return Tr::tr("%Ln factor(s)", "", std::ssize(members)) + ", " +
           (shape.empty() ? Tr::tr("constant") : sides.join(" × "));
}

ScoreSheet sheetOf(const TableGroup& group, const ModelSession& session) {
    const auto& [ofVariables, shape, members, isWide] = group;
    const std::shared_ptr<const FactorGraph>& graph = session.model().graph;
    if (isWide) {
        return members.size() == 1 ? sheetOfRule(numbersOfRule(*graph, members[0]), session.unit())
                                   : ScoreSheet();
    }
    ScoreSheet sheet{.scores = group.sharedScores(*graph),
                     .unit = session.unit(),
                     .stale = session.looksStale()};
    if (const auto& answer = session.latestAnswer()) {
        sheet.marginals = group.marginalsOfEntries(
            *graph, *answer->graph, *answer->problem->coordinates, answer->marginals());
    }
    const auto scope = ofVariables ? std::span(members).first(1) : graph->scope(members[0]);
    for (const int variable : scope) {
        // Several tables' variables differ, so they go by their places.
        SheetVariable side{members.size() == 1 ? toQt(graph->variableName(variable))
                           : scope.size() == 1 ? Tr::tr("State")
                                               : Tr::tr("Variable %1").arg(sheet.rows.size() + 1)};
        for (int state = 0; state < graph->states(variable); ++state) {
            side.states << toQt(graph->stateName(variable, state));
        }
        sheet.rows.push_back(std::move(side));
    }
    if (movesChild(group, session)) {
        std::ranges::rotate(sheet.rows, sheet.rows.begin() + 1);
        for (std::vector<double>* cells : {&sheet.scores, &sheet.marginals}) {
            const std::vector<double> entries = *cells;
            for (int cell = 0; cell < std::ssize(entries); ++cell) {
                (*cells)[cell] = entries[entryOfCell(cell, group, session)];
            }
        }
    }
    sheet.across = {{}, {unitName(sheet.unit)}};
    if (scope.size() > 1) {
        sheet.across = std::move(sheet.rows.back());
        sheet.rows.pop_back();
    }
    return sheet;
}

} // namespace tightrope::ui
