#include <tightrope/model/coordinates.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

int withinEntryLimit(std::int64_t entries) {
    if (entries > limits::tableEntries) {
        throw Error("the model would pass the limit of " + std::to_string(limits::tableEntries) +
                    " table entries");
    }
    return static_cast<int>(entries);
}

} // namespace

Coordinates::Coordinates(std::vector<int> states, std::vector<int> variables,
                         std::vector<int> starts)
    : states_(std::move(states)), scopes_(std::move(variables)), scopeStarts_(std::move(starts)) {
    index();
}

Coordinates::Coordinates(std::vector<int> states, const std::vector<std::vector<int>>& scopes)
    : states_(std::move(states)), scopeStarts_{0} {
    for (const auto& scope : scopes) {
        scopes_.insert(scopes_.end(), scope.begin(), scope.end());
        scopeStarts_.push_back(static_cast<int>(scopes_.size()));
    }
    index();
}

void Coordinates::index() {
    variableOffsets_.assign(1, 0);
    for (const int count : states_) {
        maxStates_ = std::max(maxStates_, count);
        variableOffsets_.push_back(withinEntryLimit(std::int64_t{variableOffsets_.back()} + count));
    }
    scopeOffsets_.assign(1, variableEntries());
    incidentStarts_.assign(states_.size() + 1, 0);
    for (int index = 0; index < scopeCount(); ++index) {
        std::int64_t size = 1;
        int previous = -1;
        for (const int variable : scope(index)) {
            if (variable <= previous || variable >= variableCount() || scope(index).size() < 2) {
                throw Error("a scope must list two or more of the variables, in increasing order");
            }
            previous = variable;
            size = withinEntryLimit(size * states_[variable]);
            ++incidentStarts_[variable + 1];
        }
        scopeOffsets_.push_back(withinEntryLimit(scopeOffsets_.back() + size));
    }
    std::partial_sum(incidentStarts_.begin(), incidentStarts_.end(), incidentStarts_.begin());
    incident_.resize(scopes_.size());
    std::vector<int> next = incidentStarts_;
    for (int index = 0; index < scopeCount(); ++index) {
        for (const int variable : scope(index)) {
            incident_[next[variable]++] = index;
        }
    }
}

std::optional<int> Coordinates::findScope(std::span<const int> sortedVariables) const {
    if (sortedVariables.size() < 2) {
        return std::nullopt;
    }
    const int rarest = std::ranges::min(sortedVariables, {},
                                        [&](int variable) { return scopesOf(variable).size(); });
    for (const int index : scopesOf(rarest)) {
        if (std::ranges::equal(scope(index), sortedVariables)) {
            return index;
        }
    }
    return std::nullopt;
}

} // namespace tightrope
