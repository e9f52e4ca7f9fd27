// The three families of outputs in Honorio and Jaakkola's experiment: how to count them, draw one
// uniformly, and list its local changes. DAGs are drawn layer by layer, each layer's size in
// proportion to the number of ways to finish, as in Kuipers and Moffa (2015).

#include <tightrope/structured/outputs/families.h>

#include <tightrope/core/error.h>
#include <tightrope/core/statistics.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <numeric>
#include <set>

namespace tightrope {
namespace {

/// These keep the list of one output's local changes within memory.
constexpr int mostNodes = 1024;
constexpr int mostItems = 1 << 20;
constexpr int mostSwaps = 1 << 24;
/// An output has a part for each pair of its elements.
constexpr int largestOutput = 4096;
constexpr double mostListedParts = 1e8;

/// Graphs this small get sets of nodes that fit in one machine word.
constexpr int fewNodes = 64;

/// The lowest member of a set that has one.
template <std::size_t Size>
int lowestOf(const std::bitset<Size>& set) {
#ifdef __GLIBCXX__
    return static_cast<int>(set._Find_first());
#else
    int member = 0;
    while (!set[member]) {
        ++member;
    }
    return member;
#endif
}

template <std::size_t Size>
int takeLowest(std::bitset<Size>& set) {
    const int member = lowestOf(set);
    set[member] = false;
    return member;
}

/// An output's arcs, by node.
template <std::size_t Size>
struct Links {
    using NodeSet = std::bitset<Size>;

    NodeSet everyNode;
    std::array<NodeSet, Size> parents;
    std::array<NodeSet, Size> children;

    Links(int nodes, std::span<const Element> arcs, const Output& output)
        : everyNode(~NodeSet() >> (Size - nodes)) {
        for (const int number : output) {
            parents[arcs[number].to][arcs[number].from] = true;
            children[arcs[number].from][arcs[number].to] = true;
        }
    }

    static NodeSet without(NodeSet set, int node) {
        set[node] = false;
        return set;
    }

    /// The nodes that `start` reaches, itself included.
    NodeSet reach(int start) const {
        NodeSet reached;
        reached[start] = true;
        for (NodeSet open = reached; open.any();) {
            const NodeSet found = children[takeLowest(open)] & ~reached;
            open |= found;
            reached |= found;
        }
        return reached;
    }
};

void checkSize(const char* what, int value, int least, int most) {
    if (value < least || value > most) {
        throw Error(fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
    }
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

    template <std::size_t Size>
    void addSwaps(int position, std::bitset<Size> sources, int to, std::vector<Swap>& swaps) const {
        while (sources.any()) {
            swaps.push_back({position, arc(takeLowest(sources), to)});
        }
    }

    /// Calls use(the output's Links).
    template <class Use>
    void withLinks(const Output& output, Use use) const {
        if (nodes_ <= fewNodes) {
            Links<fewNodes> links(nodes_, arcs_, output);
            use(links);
        } else {
            use(*std::make_unique<Links<mostNodes>>(nodes_, arcs_, output));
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
        swaps.clear();
        withLinks(output, [&](const auto& links) {
            int root = 0;
            while (links.parents[root].any()) {
                ++root;
            }
            for (int position = 0; position < outputSize(); ++position) {
                // Without the arc there are two trees, and either root may join the other tree.
                const auto [from, to] = element(output[position]);
                const auto below = links.reach(to);
                addSwaps(position, links.without(links.everyNode & ~below, from), to, swaps);
                addSwaps(position, below, root, swaps);
            }
        });
    }
};

/// Such a DAG starts with a chain of `limit` nodes, each a child of all before it. Every other node
/// has `limit` parents, and lies in the layer after its latest parent's.
class FullDags final : public ArcFamily {
public:
    FullDags(int nodes, int limit)
        : ArcFamily(nodes), limit_(limit), logFactorials_(nodes + 1),
          logWays_(nodes + 1, std::vector<double>(nodes + 1)) {
        for (int count = 1; count <= nodes; ++count) {
            logFactorials_[count] = logFactorials_[count - 1] + std::log(count);
        }
        for (int placed = nodes - 1; placed >= limit; --placed) {
            for (int last = 1; last <= placed; ++last) {
                countWays(placed, last);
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
            const int earlier = placed - last;
            last = drawLayer(placed, last, random);
            for (int child = placed; child < placed + last; ++child) {
                for (const int parent : drawParents(placed, earlier, random)) {
                    output.push_back(arc(order[parent], order[child]));
                }
            }
        }
        std::ranges::sort(output);
        return output;
    }

    void listSwaps(const Output& output, std::vector<Swap>& swaps) const override {
        swaps.clear();
        withLinks(output, [&](auto& links) {
            const auto sourcesFor = [&](int node) {
                return links.everyNode & ~links.reach(node) & ~links.parents[node];
            };
            const auto first = links.parents.begin();
            for (int position = 0; position < outputSize(); ++position) {
                const auto [from, to] = element(output[position]);
                addSwaps(position, sourcesFor(to), to, swaps);
                // The numbers of parents are the same in every such DAG, so another node can gain
                // one only by trading places with `to` in the opening chain.
                const auto gainer = static_cast<int>(
                    std::find(first, first + nodes(), links.without(links.parents[to], from)) -
                    first);
                if (gainer < nodes()) {
                    links.children[from][to] = false;
                    addSwaps(position, sourcesFor(gainer), gainer, swaps);
                    links.children[from][to] = true;
                }
            }
        });
    }

private:
    /// Uniform among the sets of placed nodes that are not all below `earlier`.
    std::vector<int> drawParents(int placed, int earlier, Random& random) const {
        std::vector<int> parents;
        parents.reserve(limit_);
        while (parents.empty() || std::ranges::max(parents) < earlier) {
            parents.clear();
            while (std::ssize(parents) < limit_) {
                if (const int node = random.below(placed); std::ranges::count(parents, node) == 0) {
                    parents.push_back(node);
                }
            }
        }
        return parents;
    }

    int drawLayer(int placed, int last, Random& random) const {
        const double logParents = logParentSets(placed, last);
        double draw = random.uniform();
        int size = 1;
        for (; size < nodes() - placed; ++size) {
            draw -= std::exp(logWaysThrough(placed, size, logParents) - logWays_[placed][last]);
            if (draw < 0) {
                break;
            }
        }
        return size;
    }

    double logSubsets(int count, int chosen) const {
        return logFactorials_[count] - logFactorials_[chosen] - logFactorials_[count - chosen];
    }

    /// Those that reach into the last layer.
    double logParentSets(int placed, int last) const {
        const double logAny = logSubsets(placed, limit_);
        const double earlierShare =
            placed - last < limit_ ? 0 : std::exp(logSubsets(placed - last, limit_) - logAny);
        return logAny + std::log1p(-earlierShare);
    }

    /// The ways to finish whose next layer has this size.
    double logWaysThrough(int placed, int size, double logParents) const {
        return logSubsets(nodes() - placed, size) + size * logParents +
               logWays_[placed + size][size];
    }

    void countWays(int placed, int last) {
        const double logParents = logParentSets(placed, last);
        double largest = forbidden;
        for (int size = 1; size <= nodes() - placed; ++size) {
            largest = std::max(largest, logWaysThrough(placed, size, logParents));
        }
        double sum = 0;
        for (int size = 1; size <= nodes() - placed; ++size) {
            const double share = logWaysThrough(placed, size, logParents) - largest;
            sum += share > -50 ? std::exp(share) : 0; // Less than that would not change the sum.
        }
        logWays_[placed][last] = largest + std::log(sum);
    }

    int limit_;
    std::vector<double> logFactorials_;
    /// By the nodes placed and the size of the last layer: the ways to finish.
    std::vector<std::vector<double>> logWays_;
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

std::optional<std::string> Family::whyNotListed() const {
    if (auto refusal = whyNotEnumerable(logCount())) {
        return refusal;
    }
    const double count = std::exp(logCount());
    const double partsEach = outputSize() * (outputSize() - 1.0) / 2;
    if (count * partsEach > mostListedParts) {
        return fmt::format("an example has {:.0f} outputs of {:.0f} parts each, and at most {:.0f} "
                           "parts are enumerated",
                           count, partsEach, mostListedParts);
    }
    return std::nullopt;
}

std::vector<Output> Family::enumerate() const {
    if (const auto refusal = whyNotListed()) {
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
    int mostParents = 1;
    for (int arcs = nodes - 1;
         mostParents < nodes - 1 && arcs + nodes - mostParents - 1 <= largestOutput;) {
        arcs += nodes - ++mostParents;
    }
    checkSize("the limit on parents", parents, 1, mostParents);
    return std::make_shared<FullDags>(nodes, parents);
}

std::shared_ptr<const Family> fixedSizeSets(int items, int size) {
    checkSize("the number of items", items, 3, mostItems);
    checkSize("the size of a set", size, 2,
              std::min({items - 1, largestOutput, mostSwaps / items}));
    return std::make_shared<FixedSizeSets>(items, size);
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
