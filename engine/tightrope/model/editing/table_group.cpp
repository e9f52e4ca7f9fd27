#include <tightrope/model/editing/table_group.h>

#include <tightrope/model/problem.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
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

} // namespace

std::vector<TableGroup> TableGroup::within(const FactorGraph& graph, const Selection& selection) {
    std::map<std::pair<bool, std::vector<int>>, std::vector<int>> alike;
    TableGroup wide{.isWide = true};
    for (const int factor : selection.factors) {
        if (graph.isWide(factor)) {
            wide.members.push_back(factor);
            continue;
        }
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
    if (!wide.members.empty()) {
        groups.insert(groups.begin(), std::move(wide));
    }
    return groups;
}

int TableGroup::entries() const {
    return std::reduce(shape.begin(), shape.end(), 1, std::multiplies());
}

std::vector<double> TableGroup::sharedScores(const FactorGraph& graph) const {
    std::vector<double> shared;
    const std::vector<double> zeros(entries(), 0.0);
    for (const int factor : factorsOfGroup(*this, graph)) {
        const std::span<const double> table = factor < 0 ? zeros : graph.scores(factor);
        if (shared.empty()) {
            shared.assign(table.begin(), table.end());
        }
        std::ranges::transform(shared, table, shared.begin(),
                               [](double a, double b) { return a == b ? a : std::nan(""); });
    }
    return shared;
}

std::vector<double> TableGroup::marginalsOfEntries(const FactorGraph& graph,
                                                   const FactorGraph& solved,
                                                   const Coordinates& coordinates,
                                                   std::span<const double> marginals) const {
    if (members.size() != 1 || marginals.empty()) {
        return {};
    }
    const int member = members[0];
    if (ofVariables) {
        const auto weights = coordinates.ofVariable(marginals, member);
        return {weights.begin(), weights.end()};
    }
    const bool isSolved = member < solved.factorCount() &&
                          std::ranges::equal(solved.scope(member), graph.scope(member));
    return isSolved ? jointOfFactor(solved, member, coordinates, marginals) : std::vector<double>();
}

void TableGroup::setEntries(FactorGraph& graph, std::span<const int> entries, double score) const {
    changeTables(*this, graph, [&](std::size_t /*place*/, std::vector<double>& table) {
        for (const int entry : entries) {
            table[entry] = score;
        }
    });
}

void TableGroup::setTables(FactorGraph& graph, std::span<const double> scores) const {
    changeTables(*this, graph, [&](std::size_t place, std::vector<double>& table) {
        std::ranges::copy(scores.subspan((place * table.size()) % scores.size(), table.size()),
                          table.begin());
    });
}

} // namespace tightrope
