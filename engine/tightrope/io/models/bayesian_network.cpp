#include <tightrope/io/models/bayesian_network.h>

#include <tightrope/core/words.h>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace tightrope {

void BayesianNetwork::addVariable(const std::string& name, std::vector<std::string> states,
                                  std::string_view place) {
    if (name.empty()) {
        source_.fail(place, "a variable needs a name");
    }
    if (!variables_.emplace(name, graph_.variableCount()).second) {
        source_.fail(place, fmt::format("the variable {} is declared twice", inQuotes(name)));
    }
    const int variable = budget_.addVariable(graph_, std::ssize(states), place);
    graph_.setVariableName(variable, name);
    places_.push_back(place);
    hasTable_.push_back(false);
    if (std::ranges::all_of(states, &std::string::empty)) {
        return;
    }
    std::set<std::string> seen;
    for (std::string& state : states) {
        state = state.empty() ? std::to_string(seen.size()) : state;
        if (!seen.insert(state).second) {
            source_.fail(place, fmt::format("the state {} is listed twice", inQuotes(state)));
        }
    }
    graph_.setStateNames(variable, std::move(states));
}

int BayesianNetwork::variableNamed(std::string_view name, std::string_view place) const {
    const auto found = variables_.find(std::string(name));
    if (found == variables_.end()) {
        source_.fail(place, "there is no variable named " + inQuotes(name));
    }
    return found->second;
}

std::int64_t BayesianNetwork::tableSize(std::span<const int> scope, std::string_view place) {
    return budget_.add(graph_, scope, place);
}

void BayesianNetwork::addTable(std::span<const int> scope, std::span<const double> scores,
                               std::string_view place) {
    const std::string child = graph_.variableName(scope.back());
    if (hasTable_[scope.back()]) {
        source_.fail(place, inQuotes(child) + " has a table already");
    }
    hasTable_[scope.back()] = true;
    const int factor = source_.at(place, [&] { return graph_.addFactor(scope, scores); });
    graph_.setFactorName(factor, fmt::format("P({})", child));
}

FactorGraph BayesianNetwork::finish() {
    if (hasTable_.empty()) {
        source_.fail(source_.end(), "the network has no variables");
    }
    if (const auto bare = std::ranges::find(hasTable_, false); bare != hasTable_.end()) {
        const auto variable = static_cast<int>(bare - hasTable_.begin());
        source_.fail(places_[variable],
                     inQuotes(graph_.variableName(variable)) + " has no table of probabilities");
    }
    return std::move(graph_);
}

} // namespace tightrope
