#include "ui/pages/model/table_group.h"

#include "ui/support/labels.h"
#include "ui/support/numbers.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace tightrope::ui {
namespace {

/// Each member's factor; -1 for a variable that has none yet.
std::vector<int> factorsOfGroup(const TableGroup& group, const FactorGraph& graph) {
    std::vector<int> factors = group.members;
    if (group.ofVariables) {
        const std::vector<int> own = ownFactors(graph);
        std::ranges::transform(factors, factors.begin(),
                               [&](int variable) { return own[variable]; });
    }
    return factors;
}

/// Calls change(place in the group, table) on each member's table.
template <class Change>
void changeTables(const TableGroup& group, FactorGraph& graph, Change change) {
    const std::vector<int> factors = factorsOfGroup(group, graph);
    for (std::size_t place = 0; place < factors.size(); ++place) {
        std::vector<double> table(group.entries(), 0.0);
        if (factors[place] >= 0) {
            std::ranges::copy(graph.scores(factors[place]), table.begin());
        }
        change(place, table);
        if (factors[place] >= 0) {
            graph.setScores(factors[place], table);
        } else {
            graph.addFactor(std::span(&group.members[place], 1), table);
        }
    }
}

std::vector<double> marginalsOfGroup(const TableGroup& group, const ModelSession& session) {
    const auto& answer = session.latestAnswer();
    if (group.members.size() != 1 || !answer || answer->marginals().empty()) {
        return {};
    }
    const int member = group.members[0];
    const Coordinates& coordinates = *answer->problem->coordinates;
    if (group.ofVariables) {
        const auto weights = coordinates.ofVariable(answer->marginals(), member);
        return {weights.begin(), weights.end()};
    }
    std::vector<double> marginals;
    if (member < answer->graph->factorCount() &&
        std::ranges::equal(answer->graph->scope(member), session.graph().scope(member))) {
        for (const int entry : coordinatesOfFactor(*answer->graph, member, coordinates)) {
            marginals.push_back(answer->marginals()[entry]);
        }
    }
    return marginals;
}

} // namespace

std::vector<TableGroup> TableGroup::within(const FactorGraph& graph, const Selection& selection) {
    std::map<std::pair<bool, std::vector<int>>, std::vector<int>> alike;
    for (const int factor : selection.factors) {
        std::vector<int> shape;
        for (const int variable : graph.scope(factor)) {
            shape.push_back(graph.states(variable));
        }
        alike[{false, shape}].push_back(factor);
    }
    for (const int variable : selection.variables) {
        alike[{true, {graph.states(variable)}}].push_back(variable);
    }
    std::vector<TableGroup> groups;
    groups.reserve(alike.size());
    for (auto& [kind, members] : alike) {
        groups.push_back({kind.first, kind.second, std::move(members)});
    }
    std::ranges::stable_sort(groups, std::greater(), [](const TableGroup& group) {
        return group.ofVariables ? 0 : group.shape.size();
    });
    return groups;
}

int TableGroup::entries() const {
    return std::reduce(shape.begin(), shape.end(), 1, std::multiplies());
}

QString TableGroup::title() const {
    if (ofVariables) {
        return countOf(std::ssize(members), "variable") + " of " + countOf(shape[0], "state");
    }
    QStringList sides;
    for (const int side : shape) {
        sides << QString::number(side);
    }
    return countOf(std::ssize(members), "factor") + ", " +
           (shape.empty() ? "constant" : sides.join(" × "));
}

ScoreSheet TableGroup::sheet(const ModelSession& session) const {
    const std::shared_ptr<const FactorGraph>& graph = session.model().graph;
    ScoreSheet sheet{.columns = shape.size() < 2 ? 1 : shape.back(),
                     .marginals = marginalsOfGroup(*this, session),
                     .unit = session.unit(),
                     .stale = session.looksStale()};
    const std::vector<double> zeros(entries(), 0.0);
    for (const int factor : factorsOfGroup(*this, *graph)) {
        const std::span<const double> table = factor < 0 ? zeros : graph->scores(factor);
        if (sheet.scores.empty()) {
            sheet.scores.assign(table.begin(), table.end());
        }
        std::ranges::transform(sheet.scores, table, sheet.scores.begin(),
                               [](double a, double b) { return a == b ? a : std::nan(""); });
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

void TableGroup::type(ModelSession& session, std::span<const int> entries,
                      const QString& text) const {
    session.editGraph("Edit the table", [&](FactorGraph& graph) {
        const double score = parseScore(text.toStdString(), session.unit());
        changeTables(*this, graph, [&](std::size_t /*place*/, std::vector<double>& table) {
            for (const int entry : entries) {
                table[entry] = score;
            }
        });
    });
}

void TableGroup::paste(ModelSession& session, const QString& text) const {
    const QString done =
        "Pasted into " + title() + ", as " + unitName(session.unit()).toLower() + '.';
    if (session.editGraph("Paste", [&](FactorGraph& graph) {
            const std::vector<double> scores = parseScores(
                text.toStdString(), session.unit(), entries(), static_cast<int>(members.size()));
            changeTables(*this, graph, [&](std::size_t place, std::vector<double>& table) {
                std::copy_n(scores.begin() + (place * table.size()) % scores.size(), table.size(),
                            table.begin());
            });
        })) {
        session.workspace().showStatus(done);
    }
}

void TableGroup::fill(ModelSession& session, const RuleChoice& rule) const {
    session.editGraph("Fill with " + toQt(rule.preset), [&](FactorGraph& graph) {
        for (const int factor : members) {
            applyRule(graph, factor, rule);
        }
    });
}

} // namespace tightrope::ui
