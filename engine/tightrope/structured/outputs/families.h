#pragma once

#include <tightrope/structured/outputs/output_space.h>

namespace tightrope {

/// A local change: the output's element at `position` gives way to `added`.
struct Swap {
    int position = 0;
    int added = 0;
};

/// A family of equally large sets of elements, such as the spanning trees as sets of arcs.
class Family {
public:
    virtual ~Family() = default;

    virtual int elementCount() const = 0;
    virtual int outputSize() const = 0;
    virtual double logCount() const = 0;
    virtual double beta() const = 0;
    /// Exactly uniform, and sorted.
    virtual Output sample(Random& random) const = 0;
    /// Replaces `swaps` with every one that keeps the output, sorted or not, in the family.
    virtual void listSwaps(const Output& output, std::vector<Swap>& swaps) const = 0;
    virtual Element element(int number) const = 0;

    /// Why the outputs and their parts are too many to list, or nothing if they are not.
    std::optional<std::string> whyNotListed() const;
    /// Every output, in the order of their bitmasks. Throws Error if there are too many.
    std::vector<Output> enumerate() const;
};

/// These throw Error for a size out of range.
std::shared_ptr<const Family> spanningTrees(int nodes);
/// The DAGs with as many arcs as the limit on parents allows.
std::shared_ptr<const Family> fullDags(int nodes, int parents);
std::shared_ptr<const Family> fixedSizeSets(int items, int size);

/// Whether one sorted output has the smaller bitmask.
bool precedes(const Output& first, const Output& second);

/// A uniformly random rooted tree: each node's parent, and -1 for the root.
std::vector<int> randomTree(int nodes, Random& random);

} // namespace tightrope
