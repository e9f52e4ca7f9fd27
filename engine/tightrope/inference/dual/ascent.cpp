// Block-coordinate descent on the dual of the relaxation, in the order of sequential reweighted
// message passing (SRMP; Kolmogorov, 2015). Each step collects the max-marginals of a region's
// parents, and hands shares of them on to the parents that the pass has yet to reach.
#include <tightrope/inference/dual/ascent.h>

#include <algorithm>

namespace tightrope {
namespace {

constexpr int everyLink = 0;

} // namespace

Ascent::Ascent(const RegionGraph& graph)
    : graph_(graph), reaches_(graph.linkCount(), 0), weights_(graph.regionCount()),
      table_(graph.largestSize()) {
    for (int region = 0; region < graph.regionCount(); ++region) {
        if (!graph.parentLinks(region).empty()) {
            order_.push_back(region);
        }
    }
    std::ranges::stable_sort(order_, {}, [&](int region) {
        return std::pair(graph.variables(region).front(), graph.variables(region).back());
    });
    std::vector<int> position(graph.regionCount(), -1);
    for (int index = 0; index < std::ssize(order_); ++index) {
        position[order_[index]] = index;
    }
    for (int index = 0; index < graph.linkCount(); ++index) {
        const auto& link = graph.link(index);
        const auto meet = [&](int region) {
            if (position[region] >= 0 && region != link.child) {
                const Direction side =
                    position[region] > position[link.child] ? Forwards : Backwards;
                reaches_[index] = static_cast<char>(reaches_[index] | bit(side));
            }
        };
        meet(link.parent);
        for (const int sibling : graph.childLinks(link.parent)) {
            meet(graph.link(sibling).child);
        }
        constexpr double overhead = 30;
        sweepWork_ += overhead + graph.size(link.parent) * (graph.isPair(link.parent) ? 0.3 : 2.0);
    }
    for (const int region : order_) {
        for (const Direction direction : {Forwards, Backwards}) {
            const auto parents = graph.parentLinks(region);
            const auto onward = std::ranges::count_if(
                parents, [&](int link) { return (reaches_[link] & bit(direction)) != 0; });
            const auto children = std::ranges::count_if(graph.childLinks(region), [&](int link) {
                return (position[graph.link(link).child] > position[region]) ==
                       (direction == Forwards);
            });
            weights_[region][direction] =
                1.0 /
                static_cast<double>(children + std::max(onward, std::ssize(parents) - onward));
        }
    }
    constexpr double workBetweenChecks = 1e6;
    regionsBetweenChecks_ =
        1 +
        static_cast<int>(workBetweenChecks * static_cast<double>(order_.size()) / (sweepWork_ + 1));
}

bool Ascent::sweep(DualPoint& dual, const RunControl& control) {
    return pass(dual, Forwards, control) && pass(dual, Backwards, control);
}

bool Ascent::pass(DualPoint& dual, Direction direction, const RunControl& control) {
    const int behind = bit(direction == Forwards ? Backwards : Forwards);
    const int count = static_cast<int>(order_.size());
    for (int step = 0, untilCheck = 0; step < count; ++step, --untilCheck) {
        if (untilCheck == 0) {
            untilCheck = regionsBetweenChecks_;
            if (control.shouldStop()) {
                return false;
            }
        }
        const int region = order_[direction == Forwards ? step : count - 1 - step];
        for (const int link : graph_.parentLinks(region)) {
            if ((reaches_[link] & behind) != 0) {
                dual.collect(link);
            }
        }
        share(dual, region, weights_[region][direction], bit(direction));
    }
    return true;
}

bool Ascent::balance(DualPoint& dual, const RunControl& control) {
    for (std::size_t step = 0; step < order_.size(); ++step) {
        if (step % regionsBetweenChecks_ == 0 && control.shouldStop()) {
            return false;
        }
        const int region = order_[step];
        for (const int link : graph_.parentLinks(region)) {
            dual.collect(link);
        }
        const std::size_t holders =
            graph_.parentLinks(region).size() + (region >= graph_.variableCount() ? 1 : 0);
        share(dual, region, 1.0 / static_cast<double>(holders), everyLink);
    }
    return true;
}

void Ascent::share(DualPoint& dual, int region, double weight, int links) {
    const int size = graph_.size(region);
    double* part = table_.data();
    dual.table(region, part);
    const double most = maxplus::largest(part, size);
    for (int entry = 0; entry < size; ++entry) {
        part[entry] =
            maxplus::isAlive(part[entry]) ? weight * (part[entry] - most) : DualPoint::dead;
    }
    for (const int link : graph_.parentLinks(region)) {
        if ((reaches_[link] & links) == links) {
            double* message = dual.message(graph_.link(link));
            for (int entry = 0; entry < size; ++entry) {
                message[entry] += part[entry];
            }
        }
    }
}

Assignment Ascent::decode(const DualPoint& dual) {
    Assignment assignment(graph_.variableCount(), -1);
    for (int variable = 0; variable < graph_.variableCount(); ++variable) {
        dual.table(variable, table_.data());
        for (const int region : graph_.regionsOf(variable)) {
            // A region with nothing decided has just given this variable all it knows.
            if (graph_.variables(region)[0] < variable) {
                addConditional(dual, region, variable, assignment);
            }
        }
        int chosen = 0;
        double most = forbidden;
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (table_[state] > most) {
                most = table_[state];
                chosen = state;
            }
        }
        assignment[variable] = chosen;
    }
    return assignment;
}

void Ascent::addConditional(const DualPoint& dual, int region, int variable,
                            const Assignment& assignment) {
    // The decided variables lead the region's list, so what is left is one block of its table.
    int block = 0;
    int stride = 1;
    for (const int other : graph_.variables(region)) {
        if (other < variable) {
            block = block * graph_.size(other) + assignment[other];
        } else if (other > variable) {
            stride *= graph_.size(other);
        }
    }
    const int states = graph_.size(variable);
    for (int state = 0; state < states; ++state) {
        double most = forbidden;
        for (int rest = 0; rest < stride; ++rest) {
            most =
                maxplus::larger(dual.score(region, (block * states + state) * stride + rest), most);
        }
        table_[state] += most;
    }
}

} // namespace tightrope
