#pragma once

#include <tightrope/experiment/run/inspector.h>
#include <tightrope/structured/outputs/element.h>

namespace tightrope {

/// What an example's elements are drawn on.
struct OutputCanvas {
    using Kind = OutputKind;

    Kind kind = Kind::Tree;
    std::vector<std::string> nodes; ///< The names of the nodes, items, words or variables.
};

struct ShownOutput {
    std::vector<Element> elements;
    double score = 0;
    /// Against the truth; 0 if the example has none.
    double distortion = 0;
};

struct Decoding {
    OutputCanvas canvas;
    std::optional<ShownOutput> truth;
    ShownOutput decoded;                ///< By the run's decoder.
    std::vector<ShownOutput> proposals; ///< In the order drawn, as the checkpoint measured it.
    std::optional<int> violator;        ///< The one with the largest hinge, if any has a hinge.
};

struct ElementFrequency {
    Element element;
    double share = 0;
    bool inTruth = false;
};

struct ProposalTrial {
    int proposals = 0;
    double distortion = 0; ///< The approximate decoder's mean.
    double interval = 0;   ///< Half the width of its 95% interval, over examples.
    double secondsEach = 0;
};

struct ProposalCurve {
    int examples = 0; ///< Those that the means are over.
    std::vector<ProposalTrial> trials;
    std::optional<ProposalTrial> exact; ///< The exact decoder, where there is one.
};

/// Looks into a run of max-all or max-random. It is cheap to make, and threads can share it.
/// Every call throws Error if the checkpoint's weights were not kept.
class OutputInspector {
public:
    /// Throws Error if the run has another trainer; see trainsOnOutputs().
    explicit OutputInspector(RunInspector inspector);

    /// The distortion of what each example decodes to; nothing if it is unlabelled or was stopped.
    std::vector<std::optional<double>> distortions(const Checkpoint& checkpoint, Split split,
                                                   const RunControl& control = {}) const;
    Decoding decode(const Checkpoint& checkpoint, Split split, int index,
                    const RunControl& control = {}) const;
    /// One of decode()'s proposals, from its random start through each local change.
    std::vector<ShownOutput> climb(const Checkpoint& checkpoint, Split split, int index,
                                   int proposal) const;
    /// How often each element is decoded under weights drawn as alpha w + noise. The theorem's
    /// alpha is the checkpoint's figure "alpha". Elements neither decoded nor true are left out.
    std::vector<ElementFrequency> frequencies(const Checkpoint& checkpoint, Split split, int index,
                                              double alpha, int draws = 200,
                                              const RunControl& control = {}) const;
    /// Accuracy and decoding time for each |T| in `counts`, which must rise, on up to 200 examples.
    /// `onPartial` gets the curve so far after every ten, and a stop returns it.
    ProposalCurve
    proposalCurve(const Checkpoint& checkpoint, Split split, std::span<const int> counts,
                  const RunControl& control = {},
                  const std::function<void(const ProposalCurve&)>& onPartial = {}) const;

private:
    struct View;
    View view(const Checkpoint& checkpoint, Split split) const;

    RunInspector inspector_;
};

} // namespace tightrope
