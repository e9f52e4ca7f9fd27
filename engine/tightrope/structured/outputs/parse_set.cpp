// Graph-based dependency parsing (McDonald et al., 2005). With sibling and grandparent parts, exact
// decoding is NP-hard, and proposals climb from random trees instead (Zhang et al., 2014).

#include <tightrope/structured/outputs/output_space.h>

#include <tightrope/core/error.h>
#include <tightrope/structured/outputs/arborescence.h>
#include <tightrope/structured/outputs/families.h>
#include <tightrope/structured/outputs/parse_features.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {
namespace {

/// Scoring every arc of a longer sentence would take minutes.
constexpr int longestSentence = 2000;

/// A tree that can be rearranged. Position 0 is the root.
struct LinkedTree {
    std::vector<int> heads;
    std::vector<std::vector<int>> children; ///< In order.

    explicit LinkedTree(const Output& output) : heads{0}, children(output.size() + 1) {
        heads.insert(heads.end(), output.begin(), output.end());
        for (int word = 1; word < std::ssize(heads); ++word) {
            children[heads[word]].push_back(word);
        }
    }

    Output output() const { return {heads.begin() + 1, heads.end()}; }

    void attach(int word, int head) {
        std::erase(children[heads[word]], word);
        children[head].insert(std::ranges::lower_bound(children[head], word), word);
        heads[word] = head;
    }

    /// The head's nearest other children on the word's side, towards the head and away from it.
    /// Where there is none, the head stands in.
    std::pair<int, int> neighbours(int head, int word) const {
        int before = head;
        int after = head;
        for (const int child : children[head]) {
            if ((child > head) != (word > head) || child == word) {
                continue;
            }
            if (child > word) {
                after = child;
                break;
            }
            before = child;
        }
        return word > head ? std::pair(before, after) : std::pair(after, before);
    }

    void listSubtree(int word, std::vector<int>& members) const {
        members.assign(1, word);
        for (std::size_t next = 0; next < members.size(); ++next) {
            const std::vector<int>& found = children[members[next]];
            members.insert(members.end(), found.begin(), found.end());
        }
    }
};

class ParseSpace final : public OutputSpace {
public:
    ParseSpace(const ParseFeatures& features, const Output& truth, bool secondOrder,
               Weights weights, double scale)
        : features_(features), truth_(truth), secondOrder_(secondOrder), weights_(weights),
          scale_(scale), size_(features.words() + 1), arcs_(size_ * size_) {
        std::vector<int> indices;
        for (int word = 1; word < size_; ++word) {
            for (int head = 0; head < size_; ++head) {
                if (head != word) {
                    features.arc(head, word, indices);
                    arcs_[word * size_ + head] = sumOf(indices);
                }
            }
        }
    }

    Output sample(Random& random) const override {
        Output heads = randomTree(size_ - 1, random);
        std::ranges::for_each(heads, [](int& head) { ++head; });
        return heads;
    }

    double score(const Output& output) const override {
        double sum = 0;
        for (int word = 1; word < size_; ++word) {
            sum += arcs_[word * size_ + output[word - 1]];
        }
        forEachTableWeight(output, [&](int index) { sum += scale_ * weights_[index]; });
        return sum;
    }

    void climb(Output& output, std::vector<Output>* path,
               const RunControl& /*control*/) const override {
        LinkedTree tree(output);
        std::vector<int> subtree;
        std::vector<char> below(size_);
        // Changing the root costs more to try, so it waits until no head can be improved.
        for (int word = 1, unchanged = 0; unchanged < 2 * (size_ - 1);
             word = word % (size_ - 1) + 1) {
            const bool changingRoot = unchanged++ >= size_ - 1;
            if (tree.heads[word] == 0) {
                continue;
            }
            tree.listSubtree(word, subtree);
            if (changingRoot ? tryAsRoot(tree, word, subtree)
                             : tryHeads(tree, word, subtree, below)) {
                unchanged = 0;
                if (path != nullptr) {
                    path->push_back(tree.output());
                }
            }
        }
        output = tree.output();
    }

    void listFeatures(const Output& output, double amount,
                      std::vector<Feature>& terms) const override {
        std::vector<int> indices;
        for (int word = 1; word < size_; ++word) {
            features_.arc(output[word - 1], word, indices);
            for (const int index : indices) {
                terms.push_back({index, amount});
            }
        }
        forEachTableWeight(output, [&](int index) { terms.push_back({index, amount}); });
    }

    std::vector<Element> elements(const Output& output) const override {
        std::vector<Element> list;
        list.reserve(output.size());
        for (int word = 0; word < std::ssize(output); ++word) {
            list.push_back({output[word] - 1, word});
        }
        return list;
    }

    const Output& truth() const override { return truth_; }

    double distortion(const Output& output) const override {
        return wrongHeads(output) / (size_ - 1.0);
    }

    double partDistance(const Output& output) const override {
        int differing = 2 * wrongHeads(output);
        if (secondOrder_) {
            const LinkedTree given(output);
            const LinkedTree wanted(truth_);
            for (int word = 1; word < size_; ++word) {
                const int head = given.heads[word];
                if (head != wanted.heads[word]) {
                    differing += 2 + (head != 0 ? 1 : 0) + (wanted.heads[word] != 0 ? 1 : 0);
                    continue;
                }
                const bool sameSibling =
                    given.neighbours(head, word).first == wanted.neighbours(head, word).first;
                differing +=
                    (sameSibling ? 0 : 2) + (given.heads[head] == wanted.heads[head] ? 0 : 2);
            }
        }
        return differing;
    }

    Output best(const RunControl& /*control*/) const override {
        return bestArborescence(size_ - 1, arcs_);
    }

    Violation mostViolating(const OutputObjective& objective,
                            const RunControl& /*control*/) const override {
        const auto hinge = [&](int wrong, double slack) {
            return objective.hinge(wrong / (size_ - 1.0), 0, -slack);
        };
        if (objective.loss == OutputLoss::Additive && !objective.zeroOne) {
            EnvelopePoint point = solvePriced(0, 1 / (size_ - 1.0));
            const double value = hinge(point.wrong, point.slack);
            return {std::move(point.heads), value, value};
        }
        Bracket bracket = sweep(objective.loss == OutputLoss::Product ? 2 : 0, hinge);
        return {std::move(bracket.heads), bracket.value, bracket.upperBound};
    }

    double maxAll() const override {
        return sweep(2, [&](int wrong,
                            double slack) { return slack >= -1e-9 ? wrong / (size_ - 1.0) : 0; })
            .upperBound;
    }

private:
    double sumOf(std::span<const int> indices) const {
        double sum = 0;
        for (const int index : indices) {
            sum += weights_[index];
        }
        return scale_ * sum;
    }

    int wrongHeads(const Output& output) const {
        int wrong = 0;
        for (std::size_t word = 0; word < output.size(); ++word) {
            wrong += output[word] == truth_[word] ? 0 : 1;
        }
        return wrong;
    }

    template <class Use>
    void forEachTableWeight(const Output& output, Use use) const {
        if (!secondOrder_) {
            return;
        }
        const LinkedTree tree(output);
        for (int word = 1; word < size_; ++word) {
            const int head = tree.heads[word];
            for (const int index :
                 features_.sibling(head, tree.neighbours(head, word).first, word)) {
                use(index);
            }
            if (head != 0) {
                use(features_.grandparent(tree.heads[head], head, word));
            }
        }
    }

    /// The part of the tree's score that depends on the word's head, were that `head`.
    double attachmentScore(const LinkedTree& tree, int word, int head) const {
        double sum = arcs_[word * size_ + head];
        if (!secondOrder_) {
            return sum;
        }
        const auto [inner, outer] = tree.neighbours(head, word);
        sum += sumOf(features_.sibling(head, inner, word));
        if (outer != head) {
            sum += sumOf(features_.sibling(head, word, outer)) -
                   sumOf(features_.sibling(head, inner, outer));
        }
        if (head != 0) {
            sum += scale_ * weights_[features_.grandparent(tree.heads[head], head, word)];
        }
        for (const int child : tree.children[word]) {
            sum += scale_ * weights_[features_.grandparent(head, word, child)];
        }
        return sum;
    }

    static bool improves(double after, double before) {
        return after - before > 1e-10 * (1 + std::abs(before));
    }

    bool tryHeads(LinkedTree& tree, int word, const std::vector<int>& subtree,
                  std::vector<char>& below) const {
        std::ranges::fill(below, 0);
        for (const int member : subtree) {
            below[member] = 1;
        }
        int chosen = tree.heads[word];
        double highest = attachmentScore(tree, word, chosen);
        for (int head = 1; head < size_; ++head) {
            const double found = below[head] != 0 ? forbidden : attachmentScore(tree, word, head);
            if (improves(found, highest)) {
                highest = found;
                chosen = head;
            }
        }
        const bool changed = chosen != tree.heads[word];
        if (changed) {
            tree.attach(word, chosen);
        }
        return changed;
    }

    /// Makes the word the root's child, and hangs the old child somewhere below it.
    bool tryAsRoot(LinkedTree& tree, int word, const std::vector<int>& subtree) const {
        const int oldTop = tree.children[0].front();
        const int oldHead = tree.heads[word];
        double needed = attachmentScore(tree, word, oldHead) - attachmentScore(tree, word, 0);
        tree.attach(word, 0);
        needed += attachmentScore(tree, oldTop, 0);
        int chosen = 0;
        for (const int head : subtree) {
            if (const double found = attachmentScore(tree, oldTop, head); improves(found, needed)) {
                needed = found;
                chosen = head;
            }
        }
        tree.attach(chosen != 0 ? oldTop : word, chosen != 0 ? chosen : oldHead);
        return chosen != 0;
    }

    /// The slack is -M, plus `perWrongHead` for each wrong head.
    EnvelopePoint solvePriced(double perWrongHead, double price) const {
        std::vector<double> priced = arcs_;
        for (int word = 1; word < size_; ++word) {
            priced[word * size_ + truth_[word - 1]] -= perWrongHead + price;
        }
        EnvelopePoint point{.heads = bestArborescence(size_ - 1, priced), .price = price};
        point.wrong = wrongHeads(point.heads);
        point.slack = perWrongHead * point.wrong + (score(point.heads) - score(truth_));
        return point;
    }

    Bracket sweep(double perWrongHead, const std::function<double(int, double)>& value) const {
        const auto [least, most] = std::ranges::minmax(arcs_);
        return bracketMaximum([&](double price) { return solvePriced(perWrongHead, price); },
                              size_ * (most - least) + 1, value);
    }

    const ParseFeatures& features_;
    const Output& truth_;
    bool secondOrder_;
    Weights weights_;
    double scale_;
    int size_; ///< The words and the root.
    std::vector<double> arcs_;
};

class ParseSet final : public OutputSet {
public:
    ParseSet(const FeatureMap& map, const Dataset& data, bool secondOrder)
        : dimension_(ParseFeatures::dimension(map, secondOrder)), secondOrder_(secondOrder) {
        for (const Example& example : data.examples) {
            if (example.nodeCount() > longestSentence) {
                throw Error(data.name, example.line,
                            fmt::format("a sentence has {} words, and the parser takes at most {}",
                                        example.nodeCount(), longestSentence));
            }
            std::vector<int> reached;
            LinkedTree(example.heads).listSubtree(0, reached);
            if (reached.size() != example.heads.size() + 1) {
                throw Error(data.name, example.line, "the heads of this sentence form a cycle");
            }
            sentences_.emplace_back(map, example.tokens);
            truths_.push_back(example.heads);
            longest_ = std::max(longest_, example.nodeCount());
        }
    }

    int size() const override { return static_cast<int>(sentences_.size()); }
    int dimension() const override { return dimension_; }
    const Output& truth(int example) const override { return truths_[example]; }
    std::unique_ptr<OutputSpace> space(int example, Weights weights, double scale) const override {
        return std::make_unique<ParseSpace>(sentences_[example], truths_[example], secondOrder_,
                                            weights, scale);
    }

    std::vector<int> weightsRead(int example) const override {
        return sentences_[example].weightsRead(secondOrder_);
    }

    OutputShape shape(int example) const override {
        return {OutputKind::Parse, sentences_[example].words(), 1};
    }
    double logCount(int example) const override {
        const int words = sentences_[example].words();
        return (words - 1) * std::log(words);
    }
    double beta() const override { return std::max(0.5, 1 - 1.0 / std::max(1, longest_ - 1)); }
    double activeParts() const override { return dimension_; }

    std::optional<std::string> whyNoDecoder() const override {
        if (secondOrder_) {
            return "exact decoding with sibling and grandparent parts is NP-hard";
        }
        return std::nullopt;
    }
    std::optional<std::string> whyNoMaxAll(const OutputObjective& /*objective*/) const override {
        return whyNoDecoder();
    }
    std::string weightName(int index) const override {
        return fmt::format("{} feature {}",
                           index < ParseFeatures::hashedWeights ? "hashed arc" : "second-order",
                           index);
    }

private:
    int dimension_;
    bool secondOrder_;
    int longest_ = 0;
    std::vector<ParseFeatures> sentences_;
    std::vector<Output> truths_;
};

} // namespace

std::shared_ptr<const OutputSet> makeParseSet(const FeatureMap& map, const Dataset& data,
                                              bool secondOrder) {
    return std::make_shared<ParseSet>(map, data, secondOrder);
}

} // namespace tightrope
