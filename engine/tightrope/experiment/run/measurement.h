#pragma once

#include <tightrope/experiment/run/example_means.h>
#include <tightrope/learning/measuring.h>

namespace tightrope {

/// The figures of one set of weights. A quick round and a full one may follow each other; what a
/// stopped round finishes is kept.
class Measurement {
public:
    enum class Extent {
        Whole,
        Sampled,   ///< The objective over all examples, and the rest on a fixed sample.
        Reference, ///< A small sample of the training set alone.
    };

    /// The run and the weights must outlive it.
    Measurement(const PreparedRun& run, Weights weights, Extent extent);

    /// False if it was stopped first.
    bool measure(Depth depth, const RunControl& control);
    Figures figures() const;

private:
    struct Part {
        const EncodedData& encoded;
        std::string prefix;
        std::vector<int> chosen;
        ExampleCounts counts; ///< Of those chosen.
        std::vector<ExampleFigures> graphs;
        std::vector<std::optional<OutputFigures>> outputs;
        std::vector<double> gibbsDraws;
    };

    Part makePart(const EncodedData& encoded, std::string prefix) const;
    void measureGraphs(Part& part, Depth depth, const RunControl& control) const;
    void measureOutputsOf(Part& part, Depth depth, const RunControl& control) const;
    void drawGibbs(const RunControl& control);
    std::optional<double> meanDistortion(const Part& part, Weights drawn, int draw, int stride,
                                         const RunControl& control) const;
    void measureHinges(const GraphSet& graphs, Inference inference,
                       std::vector<std::optional<double>>& hinges, const RunControl& control) const;
    void addObjective(Figures& figures) const;
    void addOutputFigures(const Part& part, Figures& figures) const;
    void addWeightFigures(Figures& figures) const;

    const PreparedRun& run_;
    Weights weights_;
    Extent extent_;
    double squaredNorm_;
    OutputMethod method_;
    std::optional<double> alpha_;
    Part train_;
    Part test_;
    /// Relaxed, for every training example. The bounds on the distance hold against any fixed
    /// assignment, so state 0 stands in for a label that is unknown.
    std::vector<std::optional<double>> hinges_;
    /// What the trainer minimises, where that differs: it is exact, or skips unknown labels.
    std::vector<std::optional<double>> trainedHinges_;
};

} // namespace tightrope
