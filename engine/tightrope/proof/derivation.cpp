#include <tightrope/proof/derivation.h>

#include <algorithm>
#include <array>

namespace tightrope::proof {
namespace {

bool holds(Numbers list, int number) {
    return std::ranges::find(list, number) != list.end();
}

bool areDistinct(Numbers list) {
    if (list.size() <= 2) {
        return list.size() < 2 || list[0] != list[1];
    }
    std::vector<int> sorted(list.begin(), list.end());
    std::ranges::sort(sorted);
    return std::ranges::adjacent_find(sorted) == sorted.end();
}

void findBest(Region& region) {
    region.best =
        region.rows.empty() ? nothing : std::ranges::max(region.rows, {}, &Row::score).score;
    if (region.rows.capacity() > 2 * region.rows.size()) {
        region.rows.shrink_to_fit();
    }
}

} // namespace

Derivation::Derivation(FirstRegions first, Score step, RunControl control)
    : control_(std::move(control)), variables_(std::move(first.variables)),
      regions_(std::move(first.regions)), step_(step) {
    require(step >= 0, "the step is negative");
    for (Region& region : regions_) {
        findBest(region);
        count(region, 1);
        if (region.rows.empty()) {
            continue;
        }
        Score worst = region.best;
        Score below = 0;
        Score above = 0;
        for (const Row& row : region.rows) {
            worst = std::min(worst, row.score);
            const Score stray =
                step > 0 ? step / 2 - (region.best - row.score + step / 2) % step : 0;
            below = std::min(below, stray);
            above = std::max(above, stray);
        }
        // At its limit, `lowest_` is too low to be of use, and stays there.
        lowest_ = lowest_ <= -largestTotal ? nothing : lowest_ + worst;
        largestRange_ = std::max(largestRange_, region.best - worst);
        leastAfterSteps_ = checked(leastAfterSteps_ + region.best + below);
        mostAfterSteps_ = checked(mostAfterSteps_ + region.best + above);
    }
}

Score Derivation::sharpened(Score bound) const {
    if (bound == nothing || bound < lowest_) {
        return nothing;
    }
    if (step_ == 0 || bound >= leastAfterSteps_) {
        return bound;
    }
    const Score fewestSteps = (leastAfterSteps_ - bound + step_ - 1) / step_;
    return std::min(bound, mostAfterSteps_ - fewestSteps * step_);
}

const Region& Derivation::region(int index) const {
    require(index >= 0 && index < regionCount(), "there is no such region");
    return regions_[index];
}

void Derivation::checkVariables(Numbers variables) const {
    for (const int variable : variables) {
        require(variable >= 0 && variable < std::ssize(variables_.states),
                "there is no such variable");
    }
    require(areDistinct(variables), "a variable is named twice");
}

void Derivation::checkRegions(Numbers regions, Numbers shared) const {
    require(!regions.empty() && areDistinct(regions),
            "it needs regions, and none may be named twice");
    checkVariables(shared);
    for (const int index : regions) {
        const Numbers own = region(index).variables;
        require(std::ranges::all_of(shared, [&](int variable) { return holds(own, variable); }),
                "a region lacks one of the variables");
    }
}

void Derivation::countRows(const Region& region, int sign) {
    rowsInAll_ += sign * (std::ssize(region.rows) + std::ssize(region.variables) + 1);
    require(rowsInAll_ <= mostRowsInAll, "the regions pass the limit of 2^26 rows");
}

void Derivation::count(const Region& region, int sign) {
    countRows(region, sign);
    emptyRegions_ += region.rows.empty() ? sign : 0;
    total_ = checked(total_ + (region.rows.empty() ? 0 : sign * region.best));
}

/// Every change of a region goes through here, so that the waiting branch gets it back.
void Derivation::change(int index, const auto& edit) {
    Region& own = regions_[index];
    if (!waiting_.empty() && waiting_.back().regions.try_emplace(index, own).second) {
        countRows(own, 1);
    }
    count(own, -1);
    edit(own);
    findBest(own);
    count(own, 1);
}

void Derivation::addRegion(Numbers variables) {
    checkVariables(variables);
    Region& added = regions_.emplace_back(Region{{variables.begin(), variables.end()}, {}});
    for (const Key key : everyKey(variables_, variables)) {
        added.rows.push_back({key, 0});
    }
    findBest(added);
    count(added, 1);
}

void Derivation::addAmounts(int index, Numbers variables, const Maxima& amounts, int sign) {
    change(index, [&](Region& own) {
        const Recoder project(variables_, own.variables, variables);
        for (Row& row : own.rows) {
            if (const int place = amounts.find(project(row.key)); place >= 0) {
                const Score amount = amounts.rows[place].score;
                row.score = capped(sign > 0 ? row.score + amount : row.score - amount);
            }
        }
    });
}

void Derivation::shift(int from, int to, Numbers variables, std::span<const Row> amounts) {
    checkRegions(std::array{from, to}, variables);
    Maxima table(variables_.bits(variables), amounts.size());
    for (const Row& amount : amounts) {
        require(amount.key >> variables_.bits(variables) == 0 && table.find(amount.key) < 0,
                "an entry is listed twice");
        table.add(amount.key, capped(amount.score));
    }
    addAmounts(from, variables, table, -1);
    addAmounts(to, variables, table, 1);
}

void Derivation::prune(Numbers regions, Numbers variables) {
    checkRegions(regions, variables);
    const Score before = bound();
    if (before == nothing) {
        return;
    }
    std::vector<Maxima> maxima;
    for (const int index : regions) {
        maxima.emplace_back(variables_, regions_[index], variables);
    }
    // For each entry that all the regions allow, the best total that goes through it.
    Maxima totals(variables_.bits(variables), maxima[0].rows.size());
    for (const Row& entry : maxima[0].rows) {
        Score total = before;
        for (std::size_t at = 0; at < regions.size() && total != nothing; ++at) {
            const int place = maxima[at].find(entry.key);
            total = place < 0 ? nothing
                              : std::max(-largestTotal, total - regions_[regions[at]].best +
                                                            maxima[at].rows[place].score);
        }
        if (total != nothing) {
            totals.add(entry.key, total);
        }
    }
    for (std::size_t at = 0; at < regions.size(); ++at) {
        change(regions[at], [&](Region& own) {
            const Recoder project(variables_, own.variables, variables);
            std::erase_if(own.rows, [&](const Row& row) {
                const Key key = project(row.key);
                const int place = totals.find(key);
                const Score most = place < 0 ? nothing
                                             : totals.rows[place].score + row.score -
                                                   maxima[at].rows[maxima[at].find(key)].score;
                setAside_ = most <= goal_ ? std::max(setAside_, most) : setAside_;
                return most <= goal_;
            });
        });
    }
}

/// `rest` is the sum of the best scores of all the regions besides these two.
bool Derivation::joinPair(Region& sum, const Region& other, Score rest, std::int64_t mostRows,
                          Score& dropped) const {
    std::vector<int> shared;
    Region joined{sum.variables, {}};
    for (const int variable : other.variables) {
        (holds(sum.variables, variable) ? shared : joined.variables).push_back(variable);
    }
    variables_.bits(joined.variables); // Refuses keys that would be too long.
    const Recoder ofSum(variables_, sum.variables, shared);
    const Recoder ofOther(variables_, other.variables, shared);
    const Recoder widen(variables_, other.variables, joined.variables);
    // The other's rows, in one linked list for each entry over the shared variables.
    Maxima lastRows(variables_.bits(shared), other.rows.size());
    std::vector<int> earlier(other.rows.size());
    for (int row = 0; row < std::ssize(other.rows); ++row) {
        Score& last = lastRows.rows[lastRows.add(ofOther(other.rows[row].key), -1)].score;
        earlier[row] = static_cast<int>(last);
        last = row;
    }
    const std::size_t partners = other.rows.size() / std::max<std::size_t>(1, lastRows.rows.size());
    joined.rows.reserve(std::min<std::size_t>(mostRows, partners * sum.rows.size()));
    std::int64_t pairsLeft = 16 * mostRows;
    for (const Row& row : sum.rows) {
        const int place = lastRows.find(ofSum(row.key));
        for (int match = place < 0 ? -1 : static_cast<int>(lastRows.rows[place].score); match >= 0;
             match = earlier[match], --pairsLeft) {
            const Score score = capped(row.score + other.rows[match].score);
            if (rest + score > goal_) {
                joined.rows.push_back({row.key | widen(other.rows[match].key), score});
            } else {
                dropped = std::max(dropped, rest + score);
            }
        }
        if (std::ssize(joined.rows) > mostRows || pairsLeft < 0) {
            return false;
        }
    }
    sum = std::move(joined);
    return true;
}

bool Derivation::join(Numbers regions, Numbers eliminated, std::int64_t mostRows) {
    checkRegions(regions, {});
    checkVariables(eliminated);
    Region sum = regions_[regions[0]];
    Score rest = total_;
    Score dropped = nothing;
    for (const int index : regions) {
        stopIfAsked(control_);
        rest = checked(rest - (regions_[index].rows.empty() ? 0 : regions_[index].best));
        if (index != regions[0] && !joinPair(sum, regions_[index], rest, mostRows, dropped)) {
            return false;
        }
    }
    setAside_ = bound() == nothing ? setAside_ : std::max(setAside_, dropped);
    std::vector<int> kept = sum.variables;
    if (std::erase_if(kept, [&](int variable) { return holds(eliminated, variable); }) > 0) {
        sum = {kept, Maxima(variables_, sum, kept).rows};
    }
    for (const int index : regions.subspan(1)) {
        change(index, [](Region& own) { own = {{}, {{0, 0}}}; });
    }
    change(regions[0], [&](Region& own) { own = std::move(sum); });
    return true;
}

void Derivation::branch(int region, int variable, Numbers states) {
    checkRegions(std::array{region}, std::array{variable});
    require(std::ssize(waiting_) < mostOpenBranches, "it passes the limit of 10000 open branches");
    std::vector<char> isFirst(variables_.states[variable], 0);
    for (const int state : states) {
        require(state >= 0 && state < std::ssize(isFirst), "there is no such state");
        isFirst[state] = 1;
    }
    const Recoder stateOf(variables_, regions_[region].variables, std::array{variable});
    const auto goesFirst = [&](const Row& row) { return isFirst[stateOf(row.key)] != 0; };
    Region first = regions_[region];
    std::erase_if(first.rows, std::not_fn(goesFirst));
    change(region, [&](Region& own) { std::erase_if(own.rows, goesFirst); });
    waiting_.push_back({regionCount(), {}});
    change(region, [&](Region& own) { own = std::move(first); });
}

bool Derivation::close() {
    setAside_ = std::max(setAside_, bound());
    if (waiting_.empty()) {
        return false;
    }
    for (auto& [index, saved] : waiting_.back().regions) {
        count(regions_[index], -1);
        countRows(saved, -1);
        regions_[index] = std::move(saved);
        count(regions_[index], 1);
    }
    for (; regionCount() > waiting_.back().regionCount; regions_.pop_back()) {
        count(regions_.back(), -1);
    }
    waiting_.pop_back();
    return true;
}

} // namespace tightrope::proof
