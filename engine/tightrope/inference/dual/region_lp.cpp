#include <tightrope/inference/dual/region_lp.h>

#include <tightrope/inference/tables/entries.h>
#include <tightrope/lp/interior_point.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// GLPK loses small costs beside huge ones, so costs are capped at this many units. That only
/// relaxes the program: an optimum that avoids capped columns is a true one, and otherwise the unit
/// grows and the program is solved again.
constexpr double costCap = 1e3;
constexpr double unitGrowth = 1e2;
/// Simplex leaves noise of this size on values that are really 0 or 1.
constexpr double primalNoise = 1e-10;

} // namespace

double withoutNoise(double share) {
    return share <= primalNoise ? 0 : (share >= 1 - primalNoise ? 1 : share);
}

LpWorkspace::LpWorkspace(const RegionGraph& graph)
    : active(graph.coordinates().variableEntries(), 0), marginals(graph.entryCount(), 0),
      columnStatuses(graph.entryCount(), BasisStatus::Unknown),
      rowStatuses(graph.messageCount() + graph.variableCount(), BasisStatus::Unknown),
      rowNumbers(rowStatuses.size(), -1), included(graph.regionCount(), 0) {}

RegionLp::RegionLp(DualPoint& dual, LpWorkspace& workspace, std::span<const int> regions,
                   double unit)
    : dual_(dual), workspace_(workspace), unit_(unit > 0 ? unit : 1) {
    for (const int region : regions) {
        workspace_.included[region] = 1;
    }
    for (const int region : regions) {
        addRegion(region);
    }
    for (const int region : regions) {
        workspace_.included[region] = 0;
    }
}

int RegionLp::addRow(int key, double total) {
    workspace_.rowNumbers[key] = data_.rowCount();
    data_.totals.push_back(total);
    rowKeys_.push_back(key);
    startingMessages_.push_back(key < std::ssize(dual_.messages()) ? dual_.messages()[key] : 0);
    return data_.rowCount() - 1;
}

void RegionLp::addRegion(int region) {
    const RegionGraph& graph = dual_.graph();
    const bool isVariable = region < graph.variableCount();
    const int sumsToOne = isVariable ? addRow(graph.messageCount() + region, 1) : -1;
    const std::size_t first = costs_.size();
    workspace_.forEachActive(graph, region, [&](int entry) {
        workspace_.marginals[graph.offset(region) + entry] = 0;
        const double score = dual_.score(region, entry);
        if (!maxplus::isAlive(score)) {
            dual_.ruleOut(region, entry); // So that no parent asks for this entry's rows.
            return;
        }
        if (isVariable) {
            data_.addEntry(sumsToOne, 1);
            ++stateColumns_;
        }
        addLinkEntries(region, entry, costs_.size() == first);
        data_.endColumn(0);
        columnEntries_.push_back(graph.offset(region) + entry);
        costs_.push_back(score);
    });
    const double level =
        maxplus::largest(costs_.data() + first, static_cast<int>(costs_.size() - first));
    hasEmptyRegion_ = hasEmptyRegion_ || first == costs_.size();
    levels_ += level;
    for (std::size_t column = first; column < costs_.size(); ++column) {
        costs_[column] = level - costs_[column];
        evenShares_.push_back(1.0 / static_cast<double>(costs_.size() - first));
    }
}

void RegionLp::addLinkEntries(int region, int entry, bool isFirstColumn) {
    const RegionGraph& graph = dual_.graph();
    const auto hasChild = [&](int index) {
        return workspace_.included[graph.link(index).child] != 0;
    };
    for (const int index : graph.parentLinks(region)) {
        const auto& link = graph.link(index);
        if (workspace_.included[link.parent] == 0) {
            continue;
        }
        // One link makes the parent sum to 1. In each other link, any one row follows from the
        // rest.
        if (isFirstColumn &&
            *std::ranges::find_if(graph.childLinks(link.parent), hasChild) != index) {
            workspace_.rowNumbers[link.message + entry] = -1;
        } else {
            data_.addEntry(addRow(link.message + entry, 0), -1);
        }
    }
    for (const int index : graph.childLinks(region)) {
        const auto& link = graph.link(index);
        const int row =
            hasChild(index) ? workspace_.rowNumbers[link.message + graph.project(link, entry)] : -1;
        if (row >= 0) {
            data_.addEntry(row, 1);
        }
    }
}

std::vector<double> RegionLp::gains() const {
    std::vector<double> scaled(costs_.size());
    std::ranges::transform(costs_, scaled.begin(),
                           [&](double cost) { return -std::min(cost / unit_, costCap); });
    return scaled;
}

bool RegionLp::usesCappedCost(const std::function<double(int)>& value) const {
    for (int column = 0; column < data_.columnCount(); ++column) {
        if (costs_[column] > costCap * unit_ && value(column) > primalNoise) {
            return true;
        }
    }
    return false;
}

void RegionLp::storeMarginals(const std::function<double(int)>& value) {
    for (int column = 0; column < data_.columnCount(); ++column) {
        workspace_.marginals[columnEntries_[column]] = withoutNoise(value(column));
    }
}

void RegionLp::store(const LinearProgram& program) {
    storeMarginals([&](int column) { return program.value(column); });
    for (int column = 0; column < data_.columnCount(); ++column) {
        workspace_.columnStatuses[columnEntries_[column]] = program.columnStatus(column);
    }
    for (int row = 0; row < data_.rowCount(); ++row) {
        workspace_.rowStatuses[rowKeys_[row]] = program.rowStatus(row);
    }
    storeDuals([&](int row) { return program.dual(row); });
}

void RegionLp::storeDuals(const std::function<double(int)>& dual) {
    for (int row = 0; row < data_.rowCount(); ++row) {
        if (rowKeys_[row] < std::ssize(dual_.messages())) {
            dual_.setMessage(rowKeys_[row], startingMessages_[row] - unit_ * dual(row));
        }
    }
}

bool RegionLp::solveFromInside(const RunControl& control) {
    // This method starts best with a mean cost near 1; the mean of logarithms ignores penalties.
    double logarithms = 0;
    for (const double cost : costs_) {
        logarithms += std::log1p(std::min(cost / unit_, costCap));
    }
    unit_ *= std::max(1.0, std::expm1(logarithms / data_.columnCount()));
    for (; !hasEmptyRegion_; unit_ *= unitGrowth) {
        data_.gains = gains();
        const auto solution = solveByInteriorPoint(data_, evenShares_, control);
        if (!solution) {
            break;
        }
        const auto value = [&](int column) { return solution->values[column]; };
        if (!usesCappedCost(value)) {
            storeMarginals(value);
            storeDuals([&](int row) { return solution->duals[row]; });
            return true;
        }
    }
    return false;
}

LpStatus RegionLp::solve(LinearProgram::Method method, const RunControl& control,
                         const std::function<void(const LinearProgram&)>& onPivots) {
    if (hasEmptyRegion_ || costs_.empty()) {
        return hasEmptyRegion_ ? LpStatus::Infeasible : LpStatus::Optimal;
    }
    data_.gains = gains();
    LinearProgram program(data_);
    std::vector<BasisStatus> rows(rowKeys_.size());
    std::vector<BasisStatus> columns(columnEntries_.size());
    std::ranges::transform(rowKeys_, rows.begin(),
                           [&](int key) { return workspace_.rowStatuses[key]; });
    std::ranges::transform(columnEntries_, columns.begin(),
                           [&](int entry) { return workspace_.columnStatuses[entry]; });
    program.setBasis(rows, columns);
    while (true) {
        // An observer sees every pivot of a small program, and a few hundred moments of a large
        // one.
        const int pivots = onPivots ? 1 + data_.rowCount() / 200 + program.pivots() / 100 : 0;
        const LpStatus status = program.solve(method, control, pivots);
        if (status == LpStatus::Stopped || status == LpStatus::Infeasible) {
            return status;
        }
        store(program);
        if (onPivots) {
            onPivots(program);
        }
        if (status == LpStatus::Optimal) {
            if (!usesCappedCost([&](int column) { return program.value(column); })) {
                return status;
            }
            unit_ *= unitGrowth;
            program.setGains(gains());
        }
    }
}

IntegerSolution RegionLp::solveIntegers(const RunControl& control) {
    if (hasEmptyRegion_ || costs_.empty()) {
        return {hasEmptyRegion_ ? LpStatus::Infeasible : LpStatus::Optimal, {}, levels_};
    }
    for (;; unit_ *= unitGrowth) {
        data_.gains = gains();
        LinearProgram program(data_);
        if (const LpStatus status = program.solve(LinearProgram::Method::Dual, control);
            status != LpStatus::Optimal) {
            return {status, {}, levels_};
        }
        IntegerSolution solution = program.solveIntegers(stateColumns_, control);
        solution.upperBound = levels_ + unit_ * solution.upperBound;
        if (solution.values.empty()) {
            return solution;
        }
        const auto value = [&](int column) { return solution.values[column] > 0.5 ? 1.0 : 0.0; };
        storeMarginals(value);
        if (solution.status != LpStatus::Optimal || !usesCappedCost(value)) {
            return solution;
        }
    }
}

std::vector<int> regionsBottomUp(const RegionGraph& graph) {
    std::vector<int> regions(graph.regionCount());
    std::iota(regions.begin(), regions.end(), 0);
    std::ranges::stable_sort(regions, {},
                             [&](int region) { return graph.variables(region).size(); });
    return regions;
}

} // namespace tightrope
