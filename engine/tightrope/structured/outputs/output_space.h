#pragma once

#include <tightrope/core/random.h>
#include <tightrope/core/run_control.h>
#include <tightrope/structured/feature_map.h>
#include <tightrope/structured/outputs/element.h>

namespace tightrope {

/// In the space's own terms: sorted element numbers, a head for each word, or a state for each
/// variable.
using Output = std::vector<int>;

/// The hinge of an output with distortion d, whose score is M below the truth's, and which differs
/// from the truth on H parts.
enum class OutputLoss {
    Product,         ///< d max(0, 1 + H - M)
    Additive,        ///< max(0, d - M)
    ProductWithoutH, ///< d max(0, 1 - M)
};

inline constexpr std::array<std::string_view, 3> outputLossNames{"product", "additive",
                                                                 "product-without-h"};

struct OutputObjective {
    OutputLoss loss = OutputLoss::Product;
    bool zeroOne = false; ///< Count every wrong output as distortion 1.

    double distortion(double natural) const { return zeroOne && natural > 0 ? 1 : natural; }
    double hinge(double natural, double partDistance, double margin) const;
    /// How fast a positive hinge falls as the margin grows.
    double slope(double natural) const {
        return loss == OutputLoss::Additive ? 1 : distortion(natural);
    }
};

struct Violation {
    Output output;
    double hinge = 0;
    double upperBound = 0; ///< No output in the space has a larger hinge.
};

/// The outputs of one example, scored by one set of weights. Use each on one thread.
class OutputSpace {
public:
    virtual ~OutputSpace() = default;

    /// Exactly uniform.
    virtual Output sample(Random& random) const = 0;
    virtual double score(const Output& output) const = 0;
    /// Makes local changes until none raises the score, appending each result to `path`.
    /// If it is stopped, it may end at any output on the way.
    virtual void climb(Output& output, std::vector<Output>* path,
                       const RunControl& control) const = 0;
    /// Appends the output's features times `amount`, as terms that may repeat a column.
    virtual void listFeatures(const Output& output, double amount,
                              std::vector<Feature>& terms) const = 0;
    virtual std::vector<Element> elements(const Output& output) const = 0;

    /// The example's truth, or nothing. Unknown labels are latent: they take the states that score
    /// best under these weights.
    virtual const Output& truth() const = 0;
    /// These compare with the truth, so the example must have one. Latent labels are never wrong.
    virtual double distortion(const Output& output) const = 0;
    /// The number of parts on which the output and the truth differ (H in the manual).
    virtual double partDistance(const Output& output) const = 0;

    /// The exact decoder, if OutputSet::whyNoDecoder() allows it.
    virtual Output best(const RunControl& control) const = 0;
    /// If OutputSet::whyNoMaxAll() allows it.
    virtual Violation mostViolating(const OutputObjective& objective,
                                    const RunControl& control) const = 0;
    /// The largest distortion among outputs with H >= M, or an upper bound on it. It needs what
    /// the product hinge needs.
    virtual double maxAll() const = 0;
};

/// Examples whose outputs can be sampled and improved locally. Immutable, so threads can share it.
class OutputSet {
public:
    virtual ~OutputSet() = default;

    virtual int size() const = 0;
    virtual int dimension() const = 0;
    /// Empty if the example is unlabelled. A labelling may have `unknownLabel` for some variables.
    virtual const Output& truth(int example) const = 0;
    /// Under the weights times `scale`. It may refer to the weights and to this set.
    virtual std::unique_ptr<OutputSpace> space(int example, Weights weights,
                                               double scale) const = 0;

    /// The weights on which an example's scores may depend, each once. By default, all of them.
    virtual std::vector<int> weightsRead(int example) const;

    /// The factor graphs whose labellings the outputs are. Throws Error for other outputs.
    virtual const GraphSet& graphs() const;

    virtual OutputShape shape(int example) const = 0;
    /// The logarithm of the number of outputs.
    virtual double logCount(int example) const = 0;
    /// A proposal is assumed to be wholly wrong with chance 1 - beta. This is for the space's own
    /// distortion; with the 0/1 one, beta is 1/2.
    virtual double beta() const = 0;
    /// How many parts occur in some output of some example (l in the manual).
    virtual double activeParts() const = 0;
    virtual std::optional<std::string> whyNoDecoder() const = 0;
    virtual std::optional<std::string> whyNoMaxAll(const OutputObjective& objective) const = 0;
    virtual std::string weightName(int index) const = 0;
};

/// No space is enumerated beyond this many outputs.
inline constexpr double mostEnumerated = 200'000;
/// A refusal that states the count, or nothing if the space can be enumerated.
std::optional<std::string> whyNotEnumerable(double logCount);

/// Generated trees, DAGs or sets. A part is a pair of elements.
std::shared_ptr<const OutputSet> makePairSet(const Dataset& data);
/// A sentence's trees, each with one root. Second order adds sibling and grandparent parts.
std::shared_ptr<const OutputSet> makeParseSet(const FeatureMap& map, const Dataset& data,
                                              bool secondOrder);
/// The labellings of factor graphs. A part is a coordinate that has features.
std::shared_ptr<const OutputSet> makeLabellingSet(std::shared_ptr<const GraphSet> graphs);

} // namespace tightrope
