// Builds a reduced decision diagram (Bryant, 1986): downwards, with a node for each memory that the
// machine can reach, and then upwards, merging the nodes whose arcs are the same.
#include <tightrope/model/wide/diagram.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>
#include <tightrope/model/wide/wide_rule.h>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

namespace tightrope {
namespace {

/// Replaces each number by its rank among the distinct ones, and gives those in order.
std::vector<std::int64_t> rankInPlace(std::vector<std::int64_t>& numbers) {
    std::vector<std::int64_t> distinct;
    if (numbers.empty()) {
        return distinct;
    }
    const auto [least, most] = std::ranges::minmax(numbers);
    const std::uint64_t span = static_cast<std::uint64_t>(most) - static_cast<std::uint64_t>(least);
    if (span < 4 * numbers.size()) { // Counts and small sums lie close enough for a table.
        std::vector<int> ranks(span + 1, -1);
        for (const std::int64_t number : numbers) {
            ranks[number - least] = 0;
        }
        for (std::int64_t place = 0; place < std::ssize(ranks); ++place) {
            if (ranks[place] == 0) {
                ranks[place] = static_cast<int>(distinct.size());
                distinct.push_back(least + place);
            }
        }
        for (std::int64_t& number : numbers) {
            number = ranks[number - least];
        }
        return distinct;
    }
    std::vector<std::pair<std::int64_t, int>> sorted;
    sorted.reserve(numbers.size());
    for (const std::int64_t number : numbers) {
        sorted.emplace_back(number, sorted.size());
    }
    std::ranges::stable_sort(sorted, {}, &std::pair<std::int64_t, int>::first);
    for (const auto& [number, place] : sorted) {
        if (distinct.empty() || distinct.back() != number) {
            distinct.push_back(number);
        }
        numbers[place] = std::ssize(distinct) - 1;
    }
    return distinct;
}

class DiagramBuilder {
public:
    DiagramBuilder(const DiagramRecipe& recipe, std::int64_t& arcsLeft)
        : recipe_(recipe), arcsLeft_(arcsLeft) {}

    ScoredDiagram build() {
        for (int step = 0; step < std::ssize(recipe_.variables); ++step) {
            readSymbols(step);
        }
        const auto [start, constant] = runFrom(0, {recipe_.start, 0});
        if (drafts_.empty() || constant == forbidden) {
            return {.constant = constant};
        }
        std::vector<std::int64_t> memories{start};
        for (Draft& draft : drafts_) {
            memories = expand(draft, memories);
        }
        std::vector<int> merged{0};
        std::for_each(drafts_.rbegin(), drafts_.rend(),
                      [&](Draft& draft) { merged = reduce(draft, merged); });
        return merged[0] < 0 ? ScoredDiagram{.constant = forbidden} : assemble(constant);
    }

private:
    struct DraftArc {
        int label;
        int to; ///< Counted within the next layer.
        double score;

        bool operator==(const DraftArc& other) const = default;
    };
    struct Draft {
        int step;
        int labelList;
        std::vector<DraftArc> arcs;
        std::vector<int> firstArcs{0};

        int nodeCount() const { return static_cast<int>(firstArcs.size()) - 1; }
        std::span<const DraftArc> arcsOf(int node) const {
            return {arcs.begin() + firstArcs[node], arcs.begin() + firstArcs[node + 1]};
        }
    };

    void readSymbols(int step) {
        std::vector<std::int64_t> labels = recipe_.symbols(step);
        symbols_.push_back(rankInPlace(labels));
        if (symbols_.back().size() > 1) {
            const auto [list, isNew] =
                knownLists_.try_emplace({labels.begin(), labels.end()}, labelLists_.count());
            if (isNew) {
                labelLists_.add(list->first);
            }
            drafts_.push_back({step, list->second, {}});
        }
    }

    /// Carries a move on through the steps that offer no choice, and through the finish.
    DiagramRecipe::Move runFrom(int step, DiagramRecipe::Move move) const {
        for (; step < std::ssize(symbols_) && symbols_[step].size() == 1 && move.score != forbidden;
             ++step) {
            const auto next = recipe_.move(step, move.memory, symbols_[step][0]);
            move = {next.memory, move.score + next.score};
        }
        if (step == std::ssize(symbols_) && move.score != forbidden) {
            return {0, move.score + (recipe_.finish ? recipe_.finish(move.memory) : 0)};
        }
        return move;
    }

    /// Gives the memories of the next layer's nodes.
    std::vector<std::int64_t> expand(Draft& draft, std::span<const std::int64_t> memories) {
        const std::vector<std::int64_t>& symbols = symbols_[draft.step];
        std::vector<std::int64_t> reached;
        for (const std::int64_t memory : memories) {
            for (int label = 0; label < std::ssize(symbols); ++label) {
                const auto move =
                    runFrom(draft.step + 1, recipe_.move(draft.step, memory, symbols[label]));
                if (move.score != forbidden) {
                    draft.arcs.push_back({label, 0, move.score + 0.0});
                    reached.push_back(move.memory);
                }
            }
            draft.firstArcs.push_back(static_cast<int>(draft.arcs.size()));
            if (std::ssize(draft.arcs) > arcsLeft_) {
                refuseDiagram();
            }
        }
        arcsLeft_ -= std::ssize(draft.arcs);
        std::vector<std::int64_t> next = rankInPlace(reached);
        for (std::size_t arc = 0; arc < reached.size(); ++arc) {
            draft.arcs[arc].to = static_cast<int>(reached[arc]);
        }
        return next;
    }

    /// `below` says what each node of the next layer became, or -1 if it led nowhere. Gives the
    /// same for this layer.
    static std::vector<int> reduce(Draft& draft, std::span<const int> below) {
        Draft kept{draft.step, draft.labelList, {}};
        std::vector<int> merged(draft.nodeCount(), -1);
        // Open addressing: a node-based map would dominate the time for millions of nodes.
        std::vector<int> slots(std::bit_ceil(2 * merged.size() + 1), -1);
        std::vector<DraftArc> arcs;
        for (int node = 0; node < draft.nodeCount(); ++node) {
            arcs.clear();
            std::uint64_t hash = 0;
            for (const auto& [label, to, score] : draft.arcsOf(node)) {
                if (below[to] >= 0) {
                    arcs.push_back({label, below[to], score});
                    hash = (std::rotl(hash, 29) ^ std::bit_cast<std::uint64_t>(score) ^
                            (static_cast<std::uint64_t>(label) << 24) ^ below[to]) *
                           0x9e3779b97f4a7c15;
                }
            }
            if (arcs.empty()) {
                continue;
            }
            std::size_t slot = ((hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15 >> 32) % slots.size();
            while (slots[slot] >= 0 && !std::ranges::equal(arcs, kept.arcsOf(slots[slot]))) {
                slot = (slot + 1) % slots.size();
            }
            if (slots[slot] < 0) {
                slots[slot] = kept.nodeCount();
                kept.arcs.insert(kept.arcs.end(), arcs.begin(), arcs.end());
                kept.firstArcs.push_back(static_cast<int>(kept.arcs.size()));
            }
            merged[node] = slots[slot];
        }
        draft = std::move(kept);
        return merged;
    }

    ScoredDiagram assemble(double constant) {
        ScoredDiagram scored{.constant = constant};
        Diagram shape{.labelLists = std::move(labelLists_)};
        for (const Draft& draft : drafts_) {
            const int first = shape.nodeCount();
            shape.layers.push_back(
                {first, static_cast<int>(symbols_[draft.step].size()), draft.labelList});
            scored.variables.push_back(recipe_.variables[draft.step]);
            for (int node = 0; node < draft.nodeCount(); ++node) {
                shape.firstArcs.push_back(shape.arcCount());
                for (const auto& [label, to, score] : draft.arcsOf(node)) {
                    shape.arcs.push_back({first + node, first + draft.nodeCount() + to, label});
                    scored.scores.push_back(score);
                }
            }
        }
        shape.layers.push_back({shape.nodeCount(), 0, 0});
        shape.firstArcs.push_back(shape.arcCount());
        scored.shape = std::make_shared<const Diagram>(std::move(shape));
        return scored;
    }

    const DiagramRecipe& recipe_;
    std::int64_t& arcsLeft_;
    std::vector<std::vector<std::int64_t>> symbols_; ///< By step and label.
    std::map<std::vector<int>, int> knownLists_;
    Lists labelLists_;
    std::vector<Draft> drafts_;
};

} // namespace

ScoredDiagram buildDiagram(const DiagramRecipe& recipe, std::int64_t& arcsLeft) {
    return DiagramBuilder(recipe, arcsLeft).build();
}

void refuseDiagram() {
    throw Error(
        fmt::format("the factor's diagram would pass the limit of {} arcs", limits::diagramArcs));
}

} // namespace tightrope
