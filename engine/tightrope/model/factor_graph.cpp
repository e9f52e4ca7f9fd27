#include <tightrope/model/factor_graph.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/model/precise_sum.h>
#include <tightrope/model/score_range.h>
#include <tightrope/model/wide/rule_diagrams.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

void checkTableSize(std::int64_t given, std::int64_t needed) {
    if (given != needed) {
        throw Error(fmt::format("the table has {} entries, but its scope needs {}", given, needed));
    }
}

void checkTable(std::span<const double> scores, std::int64_t size) {
    checkTableSize(std::ssize(scores), size);
    checkScores(scores);
}

void checkEntryCount(std::int64_t entries) {
    if (entries > limits::tableEntries) {
        throw Error(fmt::format("the model would pass the limit of {} table entries",
                                limits::tableEntries));
    }
}

std::optional<int> indexBelow(std::string_view text, int count) {
    const std::optional<int> index = parseFinite<int>(text);
    return index >= 0 && index < count ? index : std::nullopt;
}

template <class Name>
void setOrErase(std::map<int, Name>& names, int key, Name name) {
    if (name.empty()) {
        names.erase(key);
    } else {
        names[key] = std::move(name);
    }
}

/// Diagrams read their variables in the order in which the solvers sweep over them.
std::vector<int> positionsByVariable(std::span<const int> scope) {
    std::vector<int> order(scope.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int position) { return scope[position]; });
    return order;
}

/// Appends a range that may lie inside the vector itself.
template <class Item>
void appendRange(std::vector<Item>& items, std::span<const Item> more) {
    const std::less<const Item*> before;
    const bool inside =
        !before(more.data(), items.data()) && before(more.data(), items.data() + items.size());
    if (inside) {
        const std::vector<Item> copy(more.begin(), more.end());
        items.insert(items.end(), copy.begin(), copy.end());
    } else {
        items.insert(items.end(), more.begin(), more.end());
    }
}

} // namespace

int FactorGraph::addVariable(int states, std::string name) {
    if (states < 1) {
        throw Error("a variable needs at least one state");
    }
    if (variableCount() >= limits::variables) {
        throw Error(
            fmt::format("the model would pass the limit of {} variables", limits::variables));
    }
    checkEntryCount(entryCount_ + states);
    entryCount_ += states;
    states_.push_back(states);
    setVariableName(variableCount() - 1, std::move(name));
    return variableCount() - 1;
}

int FactorGraph::addFactor(std::span<const int> scope, std::span<const double> scores) {
    checkTable(scores, tableSize(scope));
    return appendFactor(scope, addTable(scores));
}

int FactorGraph::addFactor(std::initializer_list<int> scope, std::initializer_list<double> scores) {
    return addFactor(std::span(scope), std::span(scores));
}

int FactorGraph::addWideFactor(std::span<const int> scope, WideRule rule) {
    return appendFactor(scope,
                        addRule(std::make_shared<const WideFactor>(makeWideFactor(
                            std::move(rule), stateCountsOf(scope), positionsByVariable(scope)))));
}

int FactorGraph::addFactorLike(std::span<const int> scope, int other) {
    checkFactor(other);
    if (isWide(other)) {
        return addWideFactorLike(scope, *this, other);
    }
    const std::int64_t size = std::ssize(scores(other));
    checkTableSize(size, tableSize(scope));
    std::int64_t messages = 0;
    for (const int variable : scope) {
        messages += states_[variable];
    }
    const std::int64_t entries = entryCount_ + (size < leastSharedTable ? size : messages);
    checkEntryCount(entries);
    entryCount_ = entries;
    return appendFactor(scope, tableOf_[other]);
}

int FactorGraph::addWideFactorLike(std::span<const int> scope, const FactorGraph& source,
                                   int other) {
    const auto wide = source.wideFactors_[~source.tableOf_[other]];
    return wide->stateCounts == stateCountsOf(scope) && wide->order == positionsByVariable(scope)
               ? appendFactor(scope, addRule(wide))
               : addWideFactor(scope, wide->rule);
}

void FactorGraph::setScores(int factor, std::span<const double> scores) {
    checkFactor(factor);
    checkTable(scores, tableSize(scope(factor)));
    if (isWide(factor) || sharesTable(factor)) {
        const int table = addTable(scores);
        release(factor);
        tableOf_[factor] = table;
        tables_[table].users = 1;
    } else if (scores.data() != this->scores(factor).data()) {
        const auto former = unshareScores();
        std::ranges::copy(scores, scores_->begin() + tables_[tableOf_[factor]].start);
    }
    rules_.erase(factor);
}

void FactorGraph::setWideRule(int factor, WideRule rule) {
    checkFactor(factor);
    const int wide = addRule(std::make_shared<const WideFactor>(makeWideFactor(
        std::move(rule), stateCountsOf(scope(factor)), positionsByVariable(scope(factor)))));
    release(factor);
    tableOf_[factor] = wide;
    rules_.erase(factor);
}

void FactorGraph::release(int factor) {
    if (isWide(factor)) {
        entryCount_ -= wideFactor(factor).arcCount();
        wideFactors_[~tableOf_[factor]].reset();
    } else {
        --tables_[tableOf_[factor]].users;
    }
}

void FactorGraph::setSwitchedOff(int factor, bool isOff) {
    checkFactor(factor);
    if (isOff) {
        switchedOff_.insert(factor);
    } else {
        switchedOff_.erase(factor);
    }
}

void FactorGraph::noteRule(int factor, FactorRule rule) {
    checkFactor(factor);
    const auto exists = [&](int state, int variable) {
        return state >= -1 && state < states(variable);
    };
    if (!rule.countedStates.empty() &&
        !std::ranges::equal(rule.countedStates, scope(factor), exists)) {
        throw Error("a rule must name one state for each of its variables");
    }
    rules_[factor] = std::move(rule);
}

std::shared_ptr<const std::vector<double>> FactorGraph::unshareScores() {
    std::shared_ptr<const std::vector<double>> former = scores_;
    if (!former) {
        scores_ = std::make_shared<std::vector<double>>();
    } else if (former.use_count() > 2) {
        scores_ = std::make_shared<std::vector<double>>(*former);
    }
    return former;
}

int FactorGraph::addTable(std::span<const double> scores) {
    checkEntryCount(entryCount_ + std::ssize(scores));
    entryCount_ += std::ssize(scores);
    const auto former = unshareScores();
    const std::int64_t start = std::ssize(*scores_);
    appendRange(*scores_, scores);
    tables_.push_back({start, static_cast<int>(scores.size()), 0});
    return static_cast<int>(tables_.size()) - 1;
}

int FactorGraph::addRule(std::shared_ptr<const WideFactor> wide) {
    checkEntryCount(entryCount_ + wide->arcCount());
    entryCount_ += wide->arcCount();
    wideFactors_.push_back(std::move(wide));
    return ~(static_cast<int>(wideFactors_.size()) - 1);
}

int FactorGraph::appendFactor(std::span<const int> scope, int table) {
    appendRange(scopes_, scope);
    scopeStarts_.push_back(static_cast<int>(scopes_.size()));
    tableOf_.push_back(table);
    if (table >= 0) {
        ++tables_[table].users;
    }
    return factorCount() - 1;
}

std::span<const int> FactorGraph::scope(int factor) const {
    return {scopes_.begin() + scopeStarts_[factor], scopes_.begin() + scopeStarts_[factor + 1]};
}

std::span<const double> FactorGraph::scores(int factor) const {
    if (isWide(factor)) {
        return {};
    }
    const Table& table = tables_[tableOf_[factor]];
    return std::span(*scores_).subspan(table.start, table.size);
}

const WideRule& FactorGraph::wideRule(int factor) const {
    return wideFactor(factor).rule;
}

std::vector<double> FactorGraph::expandedScores(int factor) const {
    if (!isWide(factor)) {
        return {scores(factor).begin(), scores(factor).end()};
    }
    const auto variables = scope(factor);
    std::vector<double> table(tableSize(variables));
    std::vector<int> chosen(variables.size(), 0);
    for (double& entry : table) {
        entry = scoreOf(wideRule(factor), chosen);
        for (auto at = std::ssize(chosen) - 1; at >= 0 && ++chosen[at] == states_[variables[at]];
             --at) {
            chosen[at] = 0;
        }
    }
    return table;
}

double FactorGraph::factorScore(int factor, std::span<const int> assignment) const {
    if (isWide(factor)) {
        std::vector<int> chosen;
        for (const int variable : scope(factor)) {
            chosen.push_back(assignment[variable]);
        }
        return scoreOf(wideRule(factor), chosen);
    }
    int entry = 0;
    for (const int variable : scope(factor)) {
        entry = entry * states_[variable] + assignment[variable];
    }
    return scores(factor)[entry];
}

std::vector<int> FactorGraph::stateCountsOf(std::span<const int> scope) const {
    std::vector<int> counts;
    std::set<int> seen;
    for (const int variable : scope) {
        checkVariable(variable);
        if (!seen.insert(variable).second) {
            throw Error(fmt::format("a scope names variable {} twice", variable));
        }
        counts.push_back(states_[variable]);
    }
    return counts;
}

std::int64_t FactorGraph::tableSize(std::span<const int> scope) const {
    std::int64_t size = 1;
    for (auto variable = scope.begin(); variable != scope.end(); ++variable) {
        checkVariable(*variable);
        if (std::find(scope.begin(), variable, *variable) != variable) {
            throw Error(fmt::format("a scope names variable {} twice", *variable));
        }
        size *= states_[*variable];
        checkEntryCount(size);
    }
    return size;
}

int FactorGraph::maxStates() const {
    return states_.empty() ? 0 : std::ranges::max(states_);
}

int FactorGraph::maxArity() const {
    int arity = 0;
    for (int factor = 0; factor < factorCount(); ++factor) {
        arity = std::max(arity, scopeStarts_[factor + 1] - scopeStarts_[factor]);
    }
    return arity;
}

std::string FactorGraph::variableName(int variable) const {
    const auto found = variableNames_.find(variable);
    return found != variableNames_.end() ? found->second : fmt::format("x{}", variable);
}

std::string FactorGraph::stateName(int variable, int state) const {
    const auto found = stateNames_.find(variable);
    return found != stateNames_.end() ? found->second[state] : std::to_string(state);
}

std::string FactorGraph::factorName(int factor) const {
    const auto found = factorNames_.find(factor);
    return found != factorNames_.end() ? found->second : fmt::format("f{}", factor);
}

void FactorGraph::setVariableName(int variable, std::string name) {
    checkVariable(variable);
    setOrErase(variableNames_, variable, std::move(name));
}

void FactorGraph::setStateNames(int variable, std::vector<std::string> names) {
    checkVariable(variable);
    if (!names.empty() && std::ssize(names) != states_[variable]) {
        throw Error(fmt::format("{} has {} states, but {} names were given", variableName(variable),
                                states_[variable], names.size()));
    }
    setOrErase(stateNames_, variable, std::move(names));
}

void FactorGraph::setFactorName(int factor, std::string name) {
    checkFactor(factor);
    setOrErase(factorNames_, factor, std::move(name));
}

std::optional<int> FactorGraph::findVariable(std::string_view name) const {
    for (const auto& [variable, candidate] : variableNames_) {
        if (candidate == name) {
            return variable;
        }
    }
    if (name.starts_with('x')) {
        const auto variable = indexBelow(name.substr(1), variableCount());
        return variable && !hasVariableName(*variable) ? variable : std::nullopt;
    }
    return indexBelow(name, variableCount());
}

std::optional<int> FactorGraph::findState(int variable, std::string_view name) const {
    checkVariable(variable);
    if (const auto names = stateNames_.find(variable); names != stateNames_.end()) {
        if (const auto found = std::ranges::find(names->second, name);
            found != names->second.end()) {
            return static_cast<int>(found - names->second.begin());
        }
    }
    // CFN calls states that have no name v0, v1 and so on.
    return indexBelow(name.substr(!hasStateNames(variable) && name.starts_with('v')),
                      states_[variable]);
}

void FactorGraph::setAllowed(int variable, int state, bool allowed) {
    checkState(variable, state);
    if (allowed) {
        ruledOut_.erase({variable, state});
    } else {
        ruledOut_.emplace(variable, state);
    }
}

void FactorGraph::clamp(int variable, int state) {
    checkState(variable, state);
    for (int other = 0; other < states_[variable]; ++other) {
        if (other != state) {
            ruledOut_.emplace(variable, other);
        }
    }
}

void FactorGraph::clearEvidence(int variable) {
    checkVariable(variable);
    ruledOut_.erase(ruledOut_.lower_bound({variable, 0}), ruledOut_.lower_bound({variable + 1, 0}));
}

std::optional<int> FactorGraph::clampedState(int variable) const {
    const auto count = std::distance(ruledOut_.lower_bound({variable, 0}),
                                     ruledOut_.lower_bound({variable + 1, 0}));
    if (count == 0 || count != states_[variable] - 1) {
        return std::nullopt;
    }
    int state = 0;
    while (!isAllowed(variable, state)) {
        ++state;
    }
    return state;
}

void FactorGraph::setScoreToBeat(std::optional<double> score) {
    if (score && !std::isfinite(*score)) {
        throw Error(fmt::format("the score to beat must be a number, not {}", *score));
    }
    scoreToBeat_ = score;
}

double FactorGraph::score(std::span<const int> assignment) const {
    if (assignment.size() != states_.size()) {
        throw Error(fmt::format("an assignment needs {} states, not {}", states_.size(),
                                assignment.size()));
    }
    for (int variable = 0; variable < variableCount(); ++variable) {
        checkState(variable, assignment[variable]);
        if (!isAllowed(variable, assignment[variable])) {
            return forbidden;
        }
    }
    PreciseSum total;
    double magnitude = 0;
    for (int factor = 0; factor < factorCount(); ++factor) {
        const double own = isSwitchedOff(factor) ? 0 : factorScore(factor, assignment);
        total += own;
        magnitude += std::abs(own);
    }
    return !scoreToBeat_ || clearlyBeats(total, magnitude, *scoreToBeat_) ? total.rounded()
                                                                          : forbidden;
}

bool FactorGraph::operator==(const FactorGraph& other) const {
    if (states_ != other.states_ || scopes_ != other.scopes_ ||
        scopeStarts_ != other.scopeStarts_ || variableNames_ != other.variableNames_ ||
        stateNames_ != other.stateNames_ || factorNames_ != other.factorNames_ ||
        rules_ != other.rules_ || switchedOff_ != other.switchedOff_ ||
        ruledOut_ != other.ruledOut_ || scoreToBeat_ != other.scoreToBeat_) {
        return false;
    }
    for (int factor = 0; factor < factorCount(); ++factor) {
        if (!std::ranges::equal(scores(factor), other.scores(factor)) ||
            (isWide(factor) && wideRule(factor) != other.wideRule(factor))) {
            return false;
        }
    }
    return true;
}

void FactorGraph::checkVariable(int variable) const {
    if (variable < 0 || variable >= variableCount()) {
        throw Error(fmt::format("there is no variable {}: the model has {}, counted from 0",
                                variable, variableCount()));
    }
}

void FactorGraph::checkState(int variable, int state) const {
    checkVariable(variable);
    if (state < 0 || state >= states_[variable]) {
        throw Error(fmt::format("{} has no state {}: it has {}, counted from 0",
                                variableName(variable), state, states_[variable]));
    }
}

void FactorGraph::checkFactor(int factor) const {
    if (factor < 0 || factor >= factorCount()) {
        throw Error(fmt::format("there is no factor {}: the model has {}, counted from 0", factor,
                                factorCount()));
    }
}

} // namespace tightrope
