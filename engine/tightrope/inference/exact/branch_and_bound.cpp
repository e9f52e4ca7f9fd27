// Best-first branch and bound with depth-first dives, like the hybrid search of Allouche et al.
// (2015): good assignments come early, and the upper bound still falls. Dual ascent bounds each
// node.
#include <tightrope/inference/exact/branch_and_bound.h>

#include <tightrope/inference/exact/pruning.h>
#include <tightrope/inference/exact/search_tuning.h>
#include <tightrope/inference/exact/undecided_core.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

using Node = OpenNodes::Node;

constexpr std::size_t memoryForNodes = std::size_t{1} << 28;

std::size_t bytesOf(const Node& node) {
    return node.mask.size() + sizeof(double) * node.messages.size() + 128;
}

class Tree {
public:
    Tree(const DualPoint& root, const StateMask& mask, Ascent& ascent, OpenNodes& open,
         Incumbent& incumbent, Effort& effort)
        : root_(root), rootMask_(mask), dual_(root), graph_(root.graph()), ascent_(ascent),
          open_(open), incumbent_(incumbent), effort_(effort) {}

    void search(double until, const std::function<void(double)>& onBound) {
        while (std::optional<Node> node = resume()) {
            do {
                onBound(std::max(node->bound, open_.bound()));
                if (effort_.isExhausted() || effort_.spent > until) {
                    node->messages = dual_.messages();
                    open_.add(std::move(*node));
                    return;
                }
            } while (expand(*node));
        }
    }

private:
    std::optional<Node> resume() {
        while (!open_.empty()) {
            Node node = open_.take();
            if (incumbent_.settles(node.bound)) {
                continue;
            }
            dual_ = root_;
            if (const auto own = std::exchange(node.messages, {});
                own.size() == dual_.messages().size()) {
                dual_.setMessages(own, true);
            }
            std::ranges::transform(node.mask, rootMask_, node.mask.begin(), std::logical_and());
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
             now.guess.empty() || (now.bound - incumbent_.cutoff() <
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
        Node other{node.bound, node.mask, dual_.messages()};
        other.mask[graph_.offset(variable) + state] = 0;
        open_.add(std::move(other));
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
    const StateMask& rootMask_;
    DualPoint dual_;
    const RegionGraph& graph_;
    Ascent& ascent_;
    OpenNodes& open_;
    Incumbent& incumbent_;
    Effort& effort_;
};

} // namespace

void OpenNodes::add(Node node) {
    if (bytes_ > memoryForNodes) {
        node.messages = std::vector<double>();
    }
    bytes_ += bytesOf(node);
    nodes_.emplace(node.bound, std::move(node));
}

Node OpenNodes::take() {
    // When memory is short, the weakest nodes go first: they close without opening many.
    Node node = std::move(
        nodes_.extract(bytes_ < 2 * memoryForNodes ? std::prev(nodes_.end()) : nodes_.begin())
            .mapped());
    bytes_ -= bytesOf(node);
    return node;
}

void branchAndBound(DualPoint& root, const StateMask& mask, Ascent& ascent, OpenNodes& open,
                    Incumbent& incumbent, Effort& effort, double until,
                    const std::function<void(double)>& onBound) {
    if (const double bound = root.bound(); open.empty() || bound < open.bound()) {
        open = {};
        open.add({bound, mask, {}});
    }
    Tree(root, mask, ascent, open, incumbent, effort).search(until, onBound);
}

} // namespace tightrope
