#include <tightrope/experiment/run/measurement.h>

#include <tightrope/learning/viterbi.h>
#include <tightrope/structured/known_labels.h>
#include <tightrope/structured/loss.h>

namespace tightrope {
namespace {

class RelaxationMeasures final : public Measurement::Measures {
public:
    explicit RelaxationMeasures(const Measurement& measurement)
        : of_(measurement), run_(measurement.run) {
        for (const Measurement::Sample& sample : of_.samples) {
            found_.emplace_back(sample.chosen.size());
        }
    }

    void measure(Depth depth, const RunControl& control) override {
        for (std::size_t index = 0; index < found_.size(); ++index) {
            measureSample(of_.samples[index], found_[index], depth, control);
        }
        if (of_.extent == Measurement::Extent::Reference ||
            of_.extent == Measurement::Extent::HeldOut) {
            return;
        }
        const Settings& settings = run_.settings;
        hinges_.resize(run_.train.size());
        for (std::size_t at = 0; at < found_.front().size(); ++at) {
            if (const auto& losses = found_.front()[at].againstTruth) {
                hinges_[of_.samples.front().chosen[at]] = losses->hinge;
            }
        }
        measureHinges(run_.train.graphs(), settings.polytope(), hinges_, control);
        const GraphSet& taught = run_.taught->graphs();
        if (!settings.trainer->onOutputs &&
            (settings.inference == Inference::Exact || &taught != &run_.train.graphs())) {
            measureHinges(taught, settings.inference, trainedHinges_, control);
        }
    }

    void addTo(Figures& figures) const override {
        for (std::size_t index = 0; index < found_.size(); ++index) {
            addExampleMeans(found_[index], of_.samples[index].counts, of_.samples[index].split,
                            figures);
        }
        const ExampleCounts counts = countsOf(run_.train);
        addMean(figures, FigureId::MeanHinge, hinges_, counts, std::identity());
        addMean(
            figures, FigureId::MeanCappedHinge, hinges_, counts, [](std::optional<double> hinge) {
                return hinge ? std::optional(std::min(Loss::largest, 2 * *hinge)) : std::nullopt;
            });
        if (!run_.settings.trainer->onOutputs) {
            addMean(figures, FigureId::Primal, trainedHinges_.empty() ? hinges_ : trainedHinges_,
                    counts, std::identity());
        }
    }

private:
    using Hinges = std::vector<std::optional<double>>;

    void measureSample(const Measurement::Sample& sample, std::vector<ExampleFigures>& figures,
                       Depth depth, const RunControl& control) const {
        const GraphSet& graphs = run_.part(sample.split).graphs();
        const auto measureOne = [&](Oracle& oracle, int at, const RunControl& nested) {
            ExampleFigures found =
                measureExample(oracle, graphs, sample.chosen[at], of_.weights, depth, nested);
            if (found.solved) {
                // Only the numbers are wanted, and there may be 30,000 labels.
                found.rounded = Assignment();
                found.exact = Assignment();
                found.marginals = Marginals();
                figures[at] = std::move(found);
            }
        };
        forEachWithOracle(graphs, run_.settings.polytope(), static_cast<int>(figures.size()),
                          control, measureOne);
    }

    /// Fills in those that are still missing.
    void measureHinges(const GraphSet& graphs, Inference inference, Hinges& hinges,
                       const RunControl& control) const {
        hinges.resize(graphs.size());
        const auto measureOne = [&](Oracle& oracle, int example, const RunControl& nested) {
            if (!hinges[example] && !nested.shouldStop()) {
                hinges[example] = oracle.hinge(
                    example, of_.weights,
                    nearestLegal(graphs, example, withUnknownAsZero(graphs.labels(example))),
                    nested);
            }
        };
        forEachWithOracle(graphs, inference, graphs.size(), control, measureOne);
    }

    const Measurement& of_;
    const PreparedRun& run_;
    std::vector<std::vector<ExampleFigures>> found_; ///< For each sample's examples.
    /// Relaxed, for every training example. The bounds on the distance hold against any fixed
    /// legal assignment, so state 0 stands in for a label that is unknown.
    Hinges hinges_;
    /// What the trainer minimises, where that differs: it is exact, has costs or skips labels.
    Hinges trainedHinges_;
};

} // namespace

std::unique_ptr<Measurement::Measures> relaxationMeasures(const Measurement& measurement) {
    return std::make_unique<RelaxationMeasures>(measurement);
}

} // namespace tightrope
