#include <tightrope/structured/outputs/families.h>

#include <tightrope/core/error.h>
#include <tightrope/structured/synthetic.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

namespace tightrope {
namespace {

/// There is a weight for each pair of elements: at these sizes, eight million.
constexpr int mostNodes = 64;
constexpr int mostItems = 4096;

using NodeSet = std::uint64_t;
using NodeSets = std::array<NodeSet, mostNodes>;

constexpr NodeSet only(int node) {
    return NodeSet{1} << node;
}

void checkSize(const char* what, int value, int least, int most) {
    if (value < least || value > most) {
        throw Error(fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
    }
}

double logChoose(int count, int chosen) {
    double sum = 0;
    for (int factor = 1; factor <= chosen; ++factor) {
        sum += std::log(static_cast<double>(count - chosen + factor) / factor);
    }
    return sum;
}

/// `chosen` distinct numbers below `count`, in random order.
std::vector<int> randomSubset(int count, int chosen, Random& random) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (int at = 0; at < chosen; ++at) {
        std::swap(numbers[at], numbers[at + random.below(count - at)]);
    }
    numbers.resize(chosen);
    return numbers;
}

class ArcFamily : public Family {
public:
    explicit ArcFamily(int nodes) : nodes_(nodes) {
        for (int from = 0; from < nodes; ++from) {
            for (int to = 0; to < nodes; ++to) {
                if (from != to) {
                    arcs_.push_back({from, to});
                }
            }
        }
    }

    int elementCount() const final { return static_cast<int>(arcs_.size()); }
    Element element(int number) const final { return arcs_[number]; }

protected:
    int nodes() const { return nodes_; }
    int arc(int from, int to) const { return from * (nodes_ - 1) + to - (to > from ? 1 : 0); }
    NodeSet everyNode() const { return ~NodeSet{0} >> (mostNodes - nodes_); }

    void addSwaps(int position, NodeSet sources, int to, std::vector<Swap>& swaps) const {
        for (; sources != 0; sources &= sources - 1) {
            swaps.push_back({position, arc(std::countr_zero(sources), to)});
        }
    }

    /// The nodes that `start` reaches, itself included.
    static NodeSet reach(const NodeSets& children, int start) {
        NodeSet reached = only(start);
        for (NodeSet open = reached; open != 0;) {
            const NodeSet found = children[std::countr_zero(open)] & ~reached;
            open = (open & (open - 1)) | found;
            reached |= found;
        }
        return reached;
    }

    void link(const Output& output, NodeSets& parents, NodeSets& children) const {
        std::fill_n(parents.begin(), nodes_, 0);
        std::fill_n(children.begin(), nodes_, 0);
        for (const int number : output) {
            parents[arcs_[number].to] |= only(arcs_[number].from);
            children[arcs_[number].from] |= only(arcs_[number].to);
        }
    }

private:
    int nodes_;
    std::vector<Element> arcs_;
};

class SpanningTrees final : public ArcFamily {
public:
    using ArcFamily::ArcFamily;

    int outputSize() const override { return nodes() - 1; }
    double logCount() const override { return (nodes() - 1) * std::log(nodes()); }
    double beta() const override { return (nodes() - 2.0) / (nodes() - 1); }

    Output sample(Random& random) const override {
        const std::vector<int> parents = randomTree(nodes(), random);
        Output output;
        output.reserve(outputSize());
        for (int node = 0; node < nodes(); ++node) {
            if (parents[node] >= 0) {
                output.push_back(arc(parents[node], node));
            }
        }
        std::ranges::sort(output);
        return output;
    }

    void listSwaps(const Output& output, std::vector<Swap>& swaps) const override {
        NodeSets parents;
        NodeSets children;
        link(output, parents, children);
        const auto root =
            static_cast<int>(std::ranges::find(parents, NodeSet{0}) - parents.begin());
        swaps.clear();
        for (int position = 0; position < outputSize(); ++position) {
            // Without the arc there are two trees, and either root may join the other tree.
            const auto [from, to] = element(output[position]);
            const NodeSet below = reach(children, to);
            addSwaps(position, everyNode() & ~below & ~only(from), to, swaps);
            addSwaps(position, below, root, swaps);
        }
    }
};

/// Such a DAG starts with a chain of `limit` nodes, each a child of all before it. Every other node
/// has `limit` parents, and lies in the layer after its latest parent's.
class FullDags final : public ArcFamily {
public:
    FullDags(int nodes, int limit)
        : ArcFamily(nodes), limit_(limit), logWays_(nodes + 1, std::vector<double>(nodes + 1)),
          layerChances_(nodes + 1, std::vector<std::vector<double>>(nodes + 1)) {
        for (int placed = nodes - 1; placed >= limit; --placed) {
            for (int last = 1; last <= placed; ++last) {
                countLayers(placed, last);
            }
        }
    }

    int outputSize() const override { return limit_ * nodes() - limit_ * (limit_ + 1) / 2; }
    double logCount() const override {
        double logChains = 0;
        for (int at = 0; at < limit_; ++at) {
            logChains += std::log(nodes() - at);
        }
        return logChains + logWays_[limit_][limit_];
    }
    double beta() const override {
        return (limit_ * limit_ + 2.0 * limit_ + 2) / (limit_ * limit_ + 3.0 * limit_ + 2);
    }

    Output sample(Random& random) const override {
        const std::vector<int> order = randomSubset(nodes(), nodes(), random);
        Output output;
        output.reserve(outputSize());
        for (int child = 1; child < limit_; ++child) {
            for (int parent = 0; parent < child; ++parent) {
                output.push_back(arc(order[parent], order[child]));
            }
        }
        for (int placed = limit_, last = limit_; placed < nodes(); placed += last) {
            const std::vector<double>& chances = layerChances_[placed][last];
            const int earlier = placed - last;
            double draw = random.uniform();
            for (last = 1; last < nodes() - placed && draw >= chances[last - 1]; ++last) {
                draw -= chances[last - 1];
            }
            for (int child = placed; child < placed + last; ++child) {
                for (NodeSet parents = drawParents(placed, earlier, random); parents != 0;
                     parents &= parents - 1) {
                    output.push_back(arc(order[std::countr_zero(parents)], order[child]));
                }
            }
        }
        std::ranges::sort(output);
        return output;
    }

    void listSwaps(const Output& output, std::vector<Swap>& swaps) const override {
        NodeSets parents;
        NodeSets children;
        link(output, parents, children);
        swaps.clear();
        for (int position = 0; position < outputSize(); ++position) {
            const auto [from, to] = element(output[position]);
            addSwaps(position, everyNode() & ~reach(children, to) & ~parents[to], to, swaps);
            // The numbers of parents are the same in every such DAG, so another node can gain one
            // only by trading places with `to` in the opening chain.
            const auto last = parents.begin() + nodes();
            if (const auto other = std::find(parents.begin(), last, parents[to] & ~only(from));
                other != last) {
                const auto gainer = static_cast<int>(other - parents.begin());
                children[from] ^= only(to);
                addSwaps(position, everyNode() & ~reach(children, gainer) & ~*other, gainer, swaps);
                children[from] ^= only(to);
            }
        }
    }

private:
    /// Uniform among the sets of placed nodes that are not all below `earlier`.
    NodeSet drawParents(int placed, int earlier, Random& random) const {
        NodeSet parents = 0;
        while (parents >> earlier == 0) {
            parents = 0;
            while (std::popcount(parents) < limit_) {
                parents |= only(random.below(placed));
            }
        }
        return parents;
    }

    void countLayers(int placed, int last) {
        const double logAny = logChoose(placed, limit_);
        const double earlierShare =
            placed - last < limit_ ? 0 : std::exp(logChoose(placed - last, limit_) - logAny);
        const double logParents = logAny + std::log1p(-earlierShare);
        std::vector<double>& chances = layerChances_[placed][last];
        for (int next = 1; next <= nodes() - placed; ++next) {
            chances.push_back(logChoose(nodes() - placed, next) + next * logParents +
                              logWays_[placed + next][next]);
        }
        const double largest = std::ranges::max(chances);
        double sum = 0;
        for (double& chance : chances) {
            chance = std::exp(chance - largest);
            sum += chance;
        }
        for (double& chance : chances) {
            chance /= sum;
        }
        logWays_[placed][last] = largest + std::log(sum);
    }

    int limit_;
    /// Both by the nodes placed and the size of the last layer: the ways to finish, and the chance
    /// of each size of the next layer.
    std::vector<std::vector<double>> logWays_;
    std::vector<std::vector<std::vector<double>>> layerChances_;
};

class FixedSizeSets final : public Family {
public:
    FixedSizeSets(int items, int size) : items_(items), size_(size) {}

    int elementCount() const override { return items_; }
    int outputSize() const override { return size_; }
    double logCount() const override { return logChoose(items_, size_); }
    double beta() const override { return 0.5; }
    Element element(int number) const override { return {number, number}; }

    Output sample(Random& random) const override {
        Output output = randomSubset(items_, size_, random);
        std::ranges::sort(output);
        return output;
    }

    void listSwaps(const Output& output, std::vector<Swap>& swaps) const override {
        swaps.clear();
        for (int item = 0; item < items_; ++item) {
            if (std::ranges::find(output, item) == output.end()) {
                for (int position = 0; position < size_; ++position) {
                    swaps.push_back({position, item});
                }
            }
        }
    }

private:
    int items_;
    int size_;
};

} // namespace

std::vector<Output> Family::enumerate() const {
    if (const auto refusal = whyNotEnumerable(logCount())) {
        throw Error(*refusal);
    }
    Random random(0);
    std::vector<Output> open{sample(random)};
    std::set<Output, decltype(&precedes)> found(open.begin(), open.end(), precedes);
    const auto count = static_cast<std::size_t>(std::llround(std::exp(logCount())));
    std::vector<Swap> swaps;
    Output neighbour;
    while (!open.empty() && found.size() < count) { // Swaps connect every family.
        const Output output = std::move(open.back());
        open.pop_back();
        listSwaps(output, swaps);
        for (const auto [position, added] : swaps) {
            neighbour = output;
            neighbour[position] = added;
            std::ranges::sort(neighbour);
            if (found.insert(neighbour).second) {
                open.push_back(neighbour);
            }
        }
    }
    return {found.begin(), found.end()};
}

std::shared_ptr<const Family> spanningTrees(int nodes) {
    checkSize("the nodes of a tree", nodes, 3, mostNodes);
    return std::make_shared<SpanningTrees>(nodes);
}

std::shared_ptr<const Family> fullDags(int nodes, int parents) {
    checkSize("the nodes of a DAG", nodes, 3, mostNodes);
    checkSize("the limit on parents", parents, 1, nodes - 1);
    return std::make_shared<FullDags>(nodes, parents);
}

std::shared_ptr<const Family> fixedSizeSets(int items, int size) {
    checkSize("the number of items", items, 3, mostItems);
    checkSize("the size of a set", size, 2, items - 1);
    return std::make_shared<FixedSizeSets>(items, size);
}

std::shared_ptr<const Family> familyOf(const Recipe& recipe) {
    switch (recipe.model) {
    case Recipe::Model::Trees:
        return spanningTrees(recipe.size);
    case Recipe::Model::Dags:
        return fullDags(recipe.size, recipe.limit);
    default:
        return fixedSizeSets(recipe.size, recipe.limit);
    }
}

bool precedes(const Output& first, const Output& second) {
    return std::lexicographical_compare(first.rbegin(), first.rend(), second.rbegin(),
                                        second.rend());
}

std::vector<int> randomTree(int nodes, Random& random) {
    // On a complete graph, the nodes can join in random order: each hangs from a uniform node if
    // that has joined already, and otherwise from the newest.
    const std::vector<int> order = randomSubset(nodes, nodes, random);
    std::vector<int> parents(nodes, -1);
    for (int joined = 1; joined < nodes; ++joined) {
        parents[order[joined]] = order[std::min(random.below(nodes), joined - 1)];
    }
    return parents;
}

} // namespace tightrope
