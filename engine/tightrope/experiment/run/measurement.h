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
        HeldOut,   ///< Every held-out example, and nothing of the training set.
    };

    /// The examples of one split that are measured.
    struct Sample {
        Split split;
        std::vector<int> chosen;
        ExampleCounts counts;
    };

    /// One family of figures.
    class Measures {
    public:
        virtual ~Measures() = default;
        virtual void measure(Depth depth, const RunControl& control) = 0;
        /// Those that go with the run's trainer also set the objective to its mean loss.
        virtual void addTo(Figures& figures) const = 0;
    };

    /// The run and the weights must outlive it.
    Measurement(const PreparedRun& run, Weights weights, Extent extent);
    Measurement(const Measurement&) = delete;
    Measurement& operator=(const Measurement&) = delete;

    /// False if it was stopped first.
    bool measure(Depth depth, const RunControl& control);
    Figures figures() const;

    const PreparedRun& run;
    const Weights weights;
    const Extent extent;
    const double squaredLength;        ///< Of the weights.
    const std::vector<Sample> samples; ///< None is empty, and any of the training split is first.

private:
    std::vector<std::unique_ptr<Measures>> measures_;
};

/// The errors, losses and distances of the relaxation, for a task that has one.
std::unique_ptr<Measurement::Measures> relaxationMeasures(const Measurement& measurement);
/// The distortions and hinges of max-all and max-random.
std::unique_ptr<Measurement::Measures> outputMeasures(const Measurement& measurement);
/// The terms of the bound sampled-gibbs, for those trainers and the whole training set.
std::unique_ptr<Measurement::Measures> sampledGibbsMeasures(const Measurement& measurement);

} // namespace tightrope
