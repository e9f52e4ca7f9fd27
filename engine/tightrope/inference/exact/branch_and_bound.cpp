// Best-first branch and bound with depth-first dives, like the hybrid search of Allouche et al.
// (2015): good assignments come early, and the upper bound still falls. Dual ascent bounds each
// node.
#include <tightrope/inference/exact/branch_and_bound.h>

#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/search_tuning.h>
#include <tightrope/inference/exact/undecided_core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace tightrope {
namespace {

/// An open node keeps its messages only while memory allows, and otherwise starts from the root's.
class Tree {
public:
    Tree(const DualPoint& root, Ascent& ascent, Incumbent& incumbent, Effort& effort)
        : root_(root), dual_(root), graph_(root.graph()), ascent_(ascent), incumbent_(incumbent),
          effort_(effort) {}

    std::optional<double> search(const StateMask& mask, double until,
                                 const std::function<void(double)>& onBound) {
        std::optional<Node> current = Node{-forbidden, mask, {}};
        while (true) {
            if (!current) {
                current = resume();
            }
            if (!current) {
                return std::nullopt;
            }
            const double bound =
                std::max(current->bound, open_.empty() ? forbidden : open_.rbegin()->first);
            onBound(bound);
            if (effort_.isExhausted() || effort_.spent > until) {
                return bound;
            }
            if (!expand(*current)) {
                current.reset();
            }
        }
    }

private:
    struct Node {
        double bound;
        StateMask mask;
        std::vector<double> messages;
    };

    static constexpr std::size_t memoryLimit = std::size_t{1} << 29;
    static std::size_t bytesOf(const Node& node) {
        return node.mask.size() + sizeof(double) * node.messages.size() + 128;
    }

    std::optional<Node> resume() {
        while (!open_.empty()) {
            // When memory is short, the weakest nodes go first: they close without opening many.
            Node node = std::move(
                open_.extract(bytes_ < 2 * memoryLimit ? std::prev(open_.end()) : open_.begin())
                    .mapped());
            bytes_ -= bytesOf(node);
            if (incumbent_.settles(node.bound)) {
                continue;
            }
            dual_ = root_;
            dual_.setMessages(std::exchange(node.messages, {}), true);
            for (int variable = 0; variable < graph_.variableCount(); ++variable) {
                ruleOutMasked(variable, node.mask);
            }
            return node;
        }
        return std::nullopt;
    }

    void ruleOutMasked(int variable, const StateMask& mask) {
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (mask[graph_.offset(variable) + state] == 0) {
                dual_.ruleOut(variable, state);
            }
        }
    }

    /// Closes the node and gives false, or splits it and leaves it as the more promising half.
    bool expand(Node& node) {
        Incumbent::Assessment now{-forbidden, {}};
        // Sweep on while a few more like the last would close the node.
        for (double before = -forbidden;
             now.guess.empty() || (now.bound - incumbent_.value() <
                                       searchTuning.batchesWorthWaiting * (before - now.bound) &&
                                   !effort_.isExhausted());) {
            before = now.bound;
            now = incumbent_.sweep(ascent_, dual_, searchTuning.sweepsPerBatch);
            if (incumbent_.settles(now.bound)) {
                return false;
            }
        }
        node.bound = std::min(node.bound, now.bound);
        const std::vector<double> bounds = incumbent_.prune(dual_, now.bound, node.mask);
        if (entriesLeft(graph_.coordinates(), node.mask) == 0 || solveByCore(node, now.guess)) {
            return false;
        }
        const int variable = mostEntangled(node.mask, bounds, now.bound);
        if (variable < 0) { // Only a stop keeps a node with no choice left from being solved.
            return true;
        }
        const int state = likeliestState(variable, node.mask, bounds, now.guess);
        Node other{node.bound, node.mask,
                   bytes_ < memoryLimit ? dual_.messages() : std::vector<double>()};
        other.mask[graph_.offset(variable) + state] = 0;
        bytes_ += bytesOf(other);
        open_.emplace(other.bound, std::move(other));
        std::fill_n(node.mask.begin() + graph_.offset(variable), graph_.size(variable), 0);
        node.mask[graph_.offset(variable) + state] = 1;
        ruleOutMasked(variable, node.mask);
        return true;
    }

    bool solveByCore(Node& node, const Assignment& guess) {
        if (!graph_.coordinates().diagrams().empty()) {
            const bool isLeaf = std::ranges::count(node.mask, 1) == graph_.variableCount();
            if (isLeaf) {
                Assignment only;
                restrictTo(dual_.problem(), node.mask, only);
                incumbent_.offer(std::move(only));
            }
            return isLeaf;
        }
        double allowance = searchTuning.coreSweeps * ascent_.sweepWork();
        DualPoint balanced = dual_;
        ascent_.balance(balanced, effort_.control);
        CoreResult core = solveCore(balanced, node.mask, guess, [&](const Problem& part) {
            return incumbent_.eliminateWithin(part, allowance);
        });
        incumbent_.offer(std::move(core.assignment));
        node.bound = std::min(node.bound, core.upperBound);
        return core.proven || incumbent_.settles(node.bound);
    }

    /// The undecided variable with the most undecided company: fixing it narrows the core most.
    int mostEntangled(const StateMask& mask, std::span<const double> bounds, double bound) const {
        const double gap = incumbent_.value() == forbidden ? 1 : bound - incumbent_.value();
        std::vector<double> doubt(graph_.variableCount(), 0);
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            double best = forbidden;
            double second = forbidden;
            for (int entry = graph_.offset(variable);
                 entry < graph_.offset(variable) + graph_.size(variable); ++entry) {
                const double score = mask[entry] != 0 ? bounds[entry] : forbidden;
                second = std::max(second, std::min(score, best));
                best = std::max(best, score);
            }
            doubt[variable] =
                second == forbidden ? 0 : 1 / (1 + searchTuning.sharpness * (best - second) / gap);
        }
        int chosen = -1;
        double most = -1;
        for (int variable = 0; variable < graph_.variableCount(); ++variable) {
            double company = static_cast<double>(graph_.layersOf(variable).size());
            for (const int region : graph_.regionsOf(variable)) {
                for (const int other : graph_.variables(region)) {
                    company += other == variable ? 0 : doubt[other];
                }
            }
            if (countStates(graph_.coordinates(), mask, variable) > 1 &&
                doubt[variable] * company > most) {
                most = doubt[variable] * company;
                chosen = variable;
            }
        }
        return chosen;
    }

    int likeliestState(int variable, const StateMask& mask, std::span<const double> bounds,
                       const Assignment& guess) const {
        const int offset = graph_.offset(variable);
        int chosen = guess[variable];
        for (int state = 0; state < graph_.size(variable); ++state) {
            if (mask[offset + state] != 0 &&
                (mask[offset + chosen] == 0 || bounds[offset + state] > bounds[offset + chosen])) {
                chosen = state;
            }
        }
        return chosen;
    }

    const DualPoint& root_;
    DualPoint dual_;
    const RegionGraph& graph_;
    Ascent& ascent_;
    Incumbent& incumbent_;
    Effort& effort_;
    std::multimap<double, Node> open_;
    std::size_t bytes_ = 0;
};

} // namespace

std::optional<double> branchAndBound(const DualPoint& root, const StateMask& mask, Ascent& ascent,
                                     Incumbent& incumbent, Effort& effort, double until,
                                     const std::function<void(double)>& onBound) {
    return Tree(root, ascent, incumbent, effort).search(mask, until, onBound);
}

} // namespace tightrope
