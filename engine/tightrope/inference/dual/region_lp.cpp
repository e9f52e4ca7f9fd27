#include <tightrope/inference/dual/region_lp.h>

#include <tightrope/inference/tables/entries.h>
#include <tightrope/lp/interior_point.h>
#include <tightrope/model/wide/diagram.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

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

RegionLp::RegionLp(DualPoint& dual, LpWorkspace& workspace, std::span<const int> regions,
                   std::span<const int> diagrams, double unit)
    : dual_(dual), workspace_(workspace), unit_(unit > 0 ? unit : 1),
      diagrams_(diagrams.begin(), diagrams.end()) {
    for (const int diagram : diagrams) {
        addLabelRows(diagram);
    }
    for (const int region : regions) {
        workspace_.included[region] = 1;
    }
    for (const int region : regions) {
        addRegion(region);
    }
    for (const int region : regions) {
        workspace_.included[region] = 0;
    }
    for (const int diagram : diagrams) {
        addDiagram(diagram);
    }
}

int RegionLp::addRow(int key, double total) {
    if (key < std::ssize(workspace_.rowNumbers)) {
        workspace_.rowNumbers[key] = data_.rowCount();
    }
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
    const std::span<double> marginals = workspace_.marginalsOf(region);
    const std::span<BasisStatus> statuses = workspace_.statusesOf(region);
    workspace_.forEachActive(region, [&](int entry) {
        marginals[entry] = 0;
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
        columnMarginals_.push_back(&marginals[entry]);
        columnStatuses_.push_back(&statuses[entry]);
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
    for (const int index : graph.layersOf(region)) {
        const Coordinates::Layer& layer = graph.coordinates().layers()[index];
        if (const int row = workspace_.rowNumbers[layer.labelOffset + layer.labels[entry]];
            row >= 0) {
            data_.addEntry(row, -1);
        }
    }
}

/// The flow along a label equals the marginals of its states. In each layer, one such row follows
/// from the rest.
void RegionLp::addLabelRows(int diagram) {
    const Coordinates& coordinates = dual_.graph().coordinates();
    for (const Coordinates::Layer& layer : coordinates.layersIn(diagram)) {
        bool isFirst = true;
        for (int label = 0; label < layer.labelCount; ++label) {
            const int key = layer.labelOffset + label;
            workspace_.rowNumbers[key] = -1;
            if (workspace_.isActive(layer, label) && !std::isnan(dual_.messages()[key]) &&
                !std::exchange(isFirst, false)) {
                addRow(key, 0);
            }
        }
    }
}

/// One unit flows from the root to the sink. Only open layers have columns: through the others, a
/// path has no choice. An arc costs what it loses against the best path from its node.
void RegionLp::addDiagram(int diagram) {
    const RegionGraph& graph = dual_.graph();
    const Coordinates::PlacedDiagram& placed = graph.coordinates().diagrams()[diagram];
    const Diagram& shape = *placed.shape;
    const std::vector<double> best = workspace_.bestActiveFromNodes(dual_, diagram);
    std::fill_n(&workspace_.marginals[placed.offset], shape.arcCount(), 0);
    levels_ += best[0];
    hasEmptyRegion_ = hasEmptyRegion_ || best[0] == forbidden;
    const auto layers = graph.coordinates().layersIn(diagram);
    const auto forEachUsableArc = [&](const Coordinates::Layer& layer, const auto& visit) {
        for (int arc = shape.firstArcOf(layer.index); arc < shape.firstArcOf(layer.index + 1);
             ++arc) {
            const double score = best[shape.arcs[arc].to] + dual_.arcScore(layer, arc);
            if (workspace_.isActive(layer, shape.arcs[arc].label) && maxplus::isAlive(score)) {
                visit(arc, shape.arcs[arc], score);
            }
        }
    };
    // By node: the next one on its way at which there is a choice, or the sink.
    std::vector<int> junctions(shape.nodeCount());
    std::iota(junctions.begin(), junctions.end(), 0);
    for (const Coordinates::Layer& layer : std::views::reverse(layers)) {
        if (!workspace_.isOpen(layer)) {
            forEachUsableArc(layer, [&](int /*index*/, const Diagram::Arc& arc, double /*score*/) {
                junctions[arc.from] = junctions[arc.to];
            });
        }
    }
    const int firstKey = graph.messageCount() + graph.variableCount() + placed.offset -
                         graph.coordinates().diagrams()[0].offset;
    std::vector<int> rows(shape.nodeCount(), -1);
    const auto rowOf = [&](int node, double total) {
        if (rows[node] < 0 && node + 1 < shape.nodeCount()) {
            rows[node] = addRow(firstKey + shape.firstArcs[node], total);
        }
        return rows[node];
    };
    rowOf(junctions[0], 1);
    for (const Coordinates::Layer& layer : layers) {
        const std::size_t first = costs_.size();
        const bool isOpen = workspace_.isOpen(layer);
        forEachUsableArc(layer, [&](int index, const Diagram::Arc& arc, double score) {
            if (!isOpen || rows[arc.from] < 0) {
                return;
            }
            for (const auto& [row, sign] :
                 {std::pair(rows[arc.from], 1), std::pair(rowOf(junctions[arc.to], 0), -1),
                  std::pair(workspace_.rowNumbers[layer.labelOffset + arc.label], 1)}) {
                if (row >= 0) {
                    data_.addEntry(row, sign);
                }
            }
            data_.endColumn(0);
            columnMarginals_.push_back(&workspace_.marginals[placed.offset + index]);
            columnStatuses_.push_back(&workspace_.columnStatuses[placed.offset + index]);
            costs_.push_back(best[arc.from] - score);
        });
        evenShares_.resize(costs_.size(), 1.0 / static_cast<double>(costs_.size() - first));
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
        *columnMarginals_[column] = withoutNoise(value(column));
    }
}

void RegionLp::store(const LinearProgram& program) {
    storeMarginals([&](int column) { return program.value(column); });
    for (int column = 0; column < data_.columnCount(); ++column) {
        *columnStatuses_[column] = program.columnStatus(column);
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
    for (const int diagram : diagrams_) {
        dual_.forgetPaths(diagram);
    }
}

bool RegionLp::solveFromInside(const RunControl& control, double mostPerStep) {
    // This method starts best with a mean cost near 1; the mean of logarithms ignores penalties.
    double logarithms = 0;
    for (const double cost : costs_) {
        logarithms += std::log1p(std::min(cost / unit_, costCap));
    }
    unit_ *= std::max(1.0, std::expm1(logarithms / data_.columnCount()));
    for (; !hasEmptyRegion_; unit_ *= unitGrowth) {
        data_.gains = gains();
        const auto solution = solveByInteriorPoint(data_, evenShares_, mostPerStep, control);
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
    std::vector<BasisStatus> columns(columnStatuses_.size());
    std::ranges::transform(rowKeys_, rows.begin(),
                           [&](int key) { return workspace_.rowStatuses[key]; });
    std::ranges::transform(columnStatuses_, columns.begin(),
                           [](const BasisStatus* status) { return *status; });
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

std::vector<int> everyDiagram(const RegionGraph& graph) {
    std::vector<int> diagrams(graph.coordinates().diagrams().size());
    std::iota(diagrams.begin(), diagrams.end(), 0);
    return diagrams;
}

} // namespace tightrope
