// Re-solves the relaxation after a small edit, within a ball of variables around the change. With
// the messages from outside held fixed, the ball's linear program gives new duals. By complementary
// slackness they are optimal for the whole model if some marginals use only their best entries and
// agree with the old marginals on the ball's rim. Otherwise the ball grows.
#include <tightrope/inference/dual/local_repair.h>

#include <tightrope/inference/dual/region_lp.h>

#include <algorithm>
#include <map>
#include <set>

namespace tightrope {
namespace {

/// Beyond these two, the general finish is quicker than growing a ball.
constexpr std::size_t mostChangedRegions = 12;
constexpr int mostBallEntries = 4500;
/// A larger ball goes to the interior-point method.
constexpr int mostSimplexEntries = 400;
/// Messages are refreshed up to this many steps outside the ball.
constexpr int slackDepth = 4;
/// A shortfall below this share of a typical score is only the solvers' rounding.
constexpr double roundingShortfall = 1e-9;

class LocalRepair {
public:
    LocalRepair(DualPoint& dual, std::vector<double>& marginals, double unit)
        : dual_(dual), graph_(dual.graph()), marginals_(marginals), unit_(unit > 0 ? unit : 1),
          table_(graph_.largestSize()) {}

    bool run(const RunControl& control) {
        std::size_t changed = 0;
        for (int region = 0; region < graph_.regionCount(); ++region) {
            if (!usesOnlyBest(region)) {
                ball_.insert(graph_.variables(region).begin(), graph_.variables(region).end());
                if (++changed > mostChangedRegions) {
                    return false;
                }
            }
        }
        if (changed == 0) {
            return true;
        }
        const std::vector<double> messages = dual_.messages();
        LpWorkspace workspace(graph_);
        workspace.activateEverything();
        const int mostEntries = std::min(mostBallEntries, graph_.entryCount() / 4);
        for (int round = 0; grow(std::max(1, round)) && entriesInBall() <= mostEntries &&
                            solveBall(workspace, control);
             ++round) {
            const auto isSettled = [&](int region) { return usesOnlyBest(region); };
            if (std::ranges::all_of(regions_, isSettled) || refitInterior(control)) {
                return true;
            }
        }
        dual_.setMessages(messages, true);
        return false;
    }

private:
    /// Leaves the region's scores in `table_`, less the best of them.
    void loadShortfalls(int region) {
        dual_.table(region, table_.data());
        const double level = maxplus::largest(table_.data(), graph_.size(region));
        for (double& score : std::span(table_).first(graph_.size(region))) {
            score = level - score;
        }
    }

    bool usesOnlyBest(int region) {
        loadShortfalls(region);
        double lost = 0;
        for (int entry = 0; entry < graph_.size(region); ++entry) {
            const double share = marginals_[graph_.offset(region) + entry];
            lost += share > 0 ? share * table_[entry] : 0;
        }
        return lost <= roundingShortfall * unit_;
    }

    bool isInBall(int region) const {
        return std::ranges::all_of(graph_.variables(region),
                                   [&](int variable) { return ball_.contains(variable); });
    }

    bool isOnRim(int region) const {
        return !std::ranges::all_of(graph_.parentLinks(region),
                                    [&](int link) { return isInBall(graph_.link(link).parent); });
    }

    /// Takes in this many rings of neighbours. False if that leaves the same program as before.
    bool grow(int rings) {
        for (int ring = 0; ring < rings; ++ring) {
            for (const int variable : std::set(ball_)) {
                for (const int region : graph_.regionsOf(variable)) {
                    ball_.insert(graph_.variables(region).begin(), graph_.variables(region).end());
                }
            }
        }
        std::set<int> inside = ball_;
        for (const int variable : ball_) {
            std::ranges::copy_if(graph_.regionsOf(variable), std::inserter(inside, inside.end()),
                                 [&](int region) { return isInBall(region); });
        }
        const bool grew = inside.size() > regions_.size();
        regions_.assign(inside.begin(), inside.end());
        std::ranges::stable_sort(regions_, {},
                                 [&](int region) { return graph_.variables(region).size(); });
        return grew;
    }

    int entriesInBall() const {
        int entries = 0;
        for (const int region : regions_) {
            entries += graph_.size(region);
        }
        return entries;
    }

    /// The rim holds still only if it knows what the variables beyond it prefer. These moves tell
    /// it, and keep every best entry best.
    void drawSlackInwards() {
        std::vector<int> order(ball_.begin(), ball_.end());
        std::vector<int> depths(graph_.variableCount(), slackDepth + 1);
        for (const int variable : order) {
            depths[variable] = 0;
        }
        for (std::size_t next = 0; next < order.size(); ++next) {
            for (const int region : graph_.regionsOf(order[next])) {
                for (const int other : graph_.variables(region)) {
                    if (depths[other] > depths[order[next]] + 1) {
                        depths[other] = depths[order[next]] + 1;
                        order.push_back(other);
                    }
                }
            }
        }
        std::for_each(order.rbegin(), order.rend(),
                      [&](int variable) { passSlackOn(variable, depths); });
    }

    void passSlackOn(int variable, std::span<const int> depths) {
        std::vector<int> inward;
        for (const int link : graph_.parentLinks(variable)) {
            const int parent = graph_.link(link).parent;
            if (std::ranges::any_of(graph_.variables(parent),
                                    [&](int other) { return depths[other] < depths[variable]; })) {
                inward.push_back(link);
            } else if (!isInBall(parent)) {
                dual_.collect(link);
            }
        }
        loadShortfalls(variable);
        for (const int link : inward) {
            for (int state = 0; state < graph_.size(variable); ++state) {
                dual_.message(graph_.link(link))[state] -= table_[state] / std::ssize(inward);
            }
        }
    }

    bool solveBall(LpWorkspace& workspace, const RunControl& control) {
        drawSlackInwards();
        RegionLp program(dual_, workspace, regions_, {}, unit_);
        return (entriesInBall() > mostSimplexEntries && program.solveFromInside(control)) ||
               program.solve(LinearProgram::Method::Dual, control) == LpStatus::Optimal;
    }

    /// Looks for new marginals inside the rim, on the best entries alone.
    bool refitInterior(const RunControl& control) {
        LpData data;
        std::map<int, int> rowOfKey;
        const auto row = [&](int key) {
            const auto [place, isNew] = rowOfKey.try_emplace(key, data.rowCount());
            data.totals.resize(data.totals.size() + (isNew ? 1 : 0));
            return place->second;
        };
        std::vector<int> columnEntries;
        for (const int region : regions_) {
            const bool pinned = isOnRim(region);
            if (pinned && !usesOnlyBest(region)) {
                return false;
            }
            loadShortfalls(region);
            if (!pinned && region < graph_.variableCount()) {
                const int sumsToOne = row(graph_.messageCount() + region);
                data.totals[sumsToOne] = 1;
            }
            for (int entry = 0; entry < graph_.size(region); ++entry) {
                const double share = marginals_[graph_.offset(region) + entry];
                if (pinned && share > 0) {
                    forEachTerm(region, entry, true, [&](int key, double sign) {
                        const int index = row(key);
                        data.totals[index] -= sign * share;
                    });
                } else if (!pinned && table_[entry] <= roundingShortfall * unit_) {
                    forEachTerm(region, entry, false,
                                [&](int key, double sign) { data.addEntry(row(key), sign); });
                    data.endColumn(0);
                    columnEntries.push_back(graph_.offset(region) + entry);
                }
            }
        }
        return !columnEntries.empty() && takeSolution(data, columnEntries, control);
    }

    /// Calls visit(key, coefficient) for each constraint within the ball that holds this entry.
    void forEachTerm(int region, int entry, bool pinned, const auto& visit) const {
        if (!pinned && region < graph_.variableCount()) {
            visit(graph_.messageCount() + region, 1);
        }
        for (const int index : graph_.parentLinks(region)) {
            if (isInBall(graph_.link(index).parent)) {
                visit(graph_.link(index).message + entry, -1);
            }
        }
        for (const int index : graph_.childLinks(region)) {
            visit(graph_.link(index).message + graph_.project(graph_.link(index), entry), 1);
        }
    }

    bool takeSolution(const LpData& data, std::span<const int> columnEntries,
                      const RunControl& control) {
        LinearProgram program(data);
        if (program.solve(LinearProgram::Method::Dual, control) != LpStatus::Optimal) {
            return false;
        }
        for (const int region : regions_) {
            if (!isOnRim(region)) {
                std::fill_n(&marginals_[graph_.offset(region)], graph_.size(region), 0);
            }
        }
        for (int column = 0; column < data.columnCount(); ++column) {
            marginals_[columnEntries[column]] = withoutNoise(program.value(column));
        }
        return true;
    }

    DualPoint& dual_;
    const RegionGraph& graph_;
    std::vector<double>& marginals_;
    double unit_;
    std::vector<double> table_;
    std::set<int> ball_;       ///< Its variables.
    std::vector<int> regions_; ///< Those that lie wholly in it, children first.
};

} // namespace

bool repairLocally(DualPoint& dual, std::vector<double>& marginals, double unit,
                   const RunControl& control) {
    return LocalRepair(dual, marginals, unit).run(control);
}

} // namespace tightrope
