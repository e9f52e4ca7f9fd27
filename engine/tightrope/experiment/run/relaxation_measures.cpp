#include <tightrope/experiment/run/measurement.h>

#include <tightrope/experiment/guarantees/held_out_error.h>
#include <tightrope/learning/scoring/label_scores.h>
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
            mistakes_.emplace_back(run_.size(sample.split));
        }
    }

    void measure(Depth depth, const RunControl& control) override {
        for (std::size_t index = 0; index < found_.size(); ++index) {
            measureSample(index, depth, control);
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
            if (std::ranges::all_of(found_[index], &ExampleFigures::solved)) {
                labelScores(index).addTo(figures, of_.samples[index].split);
            }
        }
        if (const Measurement::Sample& last = of_.samples.back(); last.split == Split::Test) {
            addHeldOutError(*run_.test, last.chosen,
                            errorsOf(*run_.test, last.chosen, found_.back()), run_.testSeen,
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

    /// Each variable whose rounding is not its true state, and the state that it got.
    using Mistakes = std::vector<std::pair<int, int>>;

    static Mistakes mistakesOf(const Assignment& rounded, const Assignment& truth) {
        Mistakes mistakes;
        for (int variable = 0; variable < std::ssize(truth); ++variable) {
            if (truth[variable] != unknownLabel && truth[variable] != rounded[variable]) {
                mistakes.emplace_back(variable, rounded[variable]);
            }
        }
        return mistakes;
    }

    LabelScores labelScores(std::size_t index) const {
        const MappedData& part = run_.part(of_.samples[index].split);
        return scoreAnswers(part, run_.labelScheme(), [&](int example) {
            const std::optional<Mistakes>& mistakes = mistakes_[index][example];
            if (!mistakes) {
                return Assignment();
            }
            Assignment answer = withUnknownAsZero(part.graphs().labels(example));
            for (const auto& [variable, state] : *mistakes) {
                answer[variable] = state;
            }
            return answer;
        });
    }

    void measureSample(std::size_t index, Depth depth, const RunControl& control) {
        const Measurement::Sample& sample = of_.samples[index];
        std::vector<ExampleFigures>& figures = found_[index];
        const GraphSet& graphs = run_.part(sample.split).graphs();
        const auto measureOne = [&](Oracle& oracle, int at, const RunControl& nested) {
            const int example = sample.chosen[at];
            ExampleFigures found =
                measureExample(oracle, graphs, example, of_.weights, depth, nested);
            if (found.solved) {
                // There may be 30,000 labels, so whole answers are not kept.
                mistakes_[index][example] = mistakesOf(found.rounded, graphs.labels(example));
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
                if (hinges[example] && graphs.costs() != nullptr) {
                    *hinges[example] *= Loss(graphs.labels(example), graphs.costs()).weight();
                }
            }
        };
        forEachWithOracle(graphs, inference, graphs.size(), control, measureOne);
    }

    const Measurement& of_;
    const PreparedRun& run_;
    std::vector<std::vector<ExampleFigures>> found_; ///< For each sample's examples.
    /// For each sample, by every example of its split.
    std::vector<std::vector<std::optional<Mistakes>>> mistakes_;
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
