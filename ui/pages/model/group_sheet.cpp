#include "ui/pages/model/group_sheet.h"

#include "ui/support/labels.h"

#include <algorithm>
#include <ranges>

namespace tightrope::ui {

QString titleOf(const TableGroup& group) {
    const auto& [ofVariables, shape, members] = group;
    if (ofVariables) {
        return Tr::tr("%1 of %2")
            .arg(Tr::tr("%Ln variable(s)", "", std::ssize(members)),
                 Tr::tr("%Ln state(s)", "", shape[0]));
    }
    QStringList sides;
    for (const int side : shape) {
        sides << QString::number(side);
    }
    return Tr::tr("%Ln factor(s)", "", std::ssize(members)) + ", " +
           (shape.empty() ? Tr::tr("constant") : sides.join(" × "));
}

ScoreSheet sheetOf(const TableGroup& group, const ModelSession& session) {
    const auto& [ofVariables, shape, members] = group;
    const std::shared_ptr<const FactorGraph>& graph = session.model().graph;
    ScoreSheet sheet{.columns = shape.size() < 2 ? 1 : shape.back(),
                     .scores = group.sharedScores(*graph),
                     .unit = session.unit(),
                     .stale = session.looksStale()};
    if (const auto& answer = session.latestAnswer()) {
        sheet.marginals = group.marginalsOfEntries(
            *graph, *answer->graph, *answer->problem->coordinates, answer->marginals());
    }
    const auto scope = ofVariables ? std::span(members).first(1) : graph->scope(members[0]);
    const auto label = [graph, named = members.size() == 1 && shape.size() > 1](int variable,
                                                                                int state) {
        return toQt((named ? graph->variableName(variable) + "=" : "") +
                    graph->stateName(variable, state));
    };
    for (int column = 0; column < sheet.columns; ++column) {
        sheet.columnTitles << (shape.size() < 2 ? unitName(sheet.unit)
                                                : label(scope.back(), column));
    }
    sheet.rowTitle = [graph, label,
                      variables = std::vector(scope.begin(),
                                              scope.end() - (shape.size() < 2 ? 0 : 1))](int row) {
        QStringList parts;
        for (const int variable : std::views::reverse(variables)) {
            parts.prepend(label(variable, row % graph->states(variable)));
            row /= graph->states(variable);
        }
        return ' ' + parts.join(' ') + ' ';
    };
    return sheet;
}

} // namespace tightrope::ui
