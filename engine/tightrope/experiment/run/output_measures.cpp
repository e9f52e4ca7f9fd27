#include <tightrope/experiment/run/measurement.h>

#include <tightrope/bounds/gibbs.h>
#include <tightrope/core/parallel.h>
#include <tightrope/experiment/guarantees/held_out_error.h>
#include <tightrope/learning/output_measuring.h>

#include <algorithm>

namespace tightrope {
namespace {

class OutputMeasures final : public Measurement::Measures {
public:
    explicit OutputMeasures(const Measurement& measurement)
        : of_(measurement), run_(measurement.run),
          isReference_(of_.extent == Measurement::Extent::Reference),
          method_(outputMethodOf(run_.settings, run_.facts, isReference_ ? 0 : of_.squaredLength)),
          alpha_(gibbsScale(run_.settings.noise, run_.train.size(), run_.facts.at(FigureId::Parts),
                            of_.squaredLength)) {
        for (const Measurement::Sample& sample : of_.samples) {
            parts_.push_back({sample, run_.outputs(sample.split)});
            parts_.back().found.resize(sample.chosen.size());
        }
    }

    void measure(Depth depth, const RunControl& control) override {
        for (Part& part : parts_) {
            measurePart(part, depth, control);
        }
        if (!isReference_ && depth == Depth::Full && alpha_) {
            drawGibbs(control);
        }
    }

    void addTo(Figures& figures) const override {
        for (const Part& part : parts_) {
            addMeans(part, figures);
            if (part.sample.split == Split::Test && !run_.task.traits.hasRelaxation) {
                addErrorTerms(part, figures);
            }
        }
        if (const auto loss = figure(figures, {Split::Train, FigureId::OutputHinge});
            loss && std::ssize(parts_.front().found) == run_.train.size()) {
            figures[FigureId::Primal] = *loss;
        }
        const auto nonZeros =
            static_cast<double>(std::ssize(of_.weights) - std::ranges::count(of_.weights, 0.0));
        figures[FigureId::NonZeros] = nonZeros;
        figures[FigureId::Proposals] = method_.proposals;
        figures[FigureId::LogOrderings] =
            logOrderings({.examples = static_cast<double>(run_.train.size()),
                          .parts = run_.facts.at(FigureId::Parts),
                          .nonZeros = nonZeros,
                          .logOutputs = run_.facts.at(FigureId::LogOutputs)});
        if (alpha_) {
            figures[FigureId::Alpha] = *alpha_;
            figures[FigureId::Divergence] =
                noiseDivergence(run_.settings.noise, of_.weights, *alpha_);
        }
    }

private:
    struct Part {
        const Measurement::Sample& sample;
        const OutputSet& outputs;
        std::vector<std::optional<OutputFigures>> found;
        std::vector<double> gibbsDraws; ///< The mean distortion under each draw of the weights.
    };

    void measurePart(Part& part, Depth depth, const RunControl& control) const {
        // Enumerating more labellings than this for every example would take longer than training.
        constexpr double mostLabellings = 5000;
        const bool enumerable = !part.outputs.whyNoMaxAll({}) &&
                                (!run_.task.traits.hasRelaxation ||
                                 run_.facts.at(FigureId::LogOutputs) < std::log(mostLabellings));
        const ExactMeasures exact{.decoder = depth == Depth::Full && !part.outputs.whyNoDecoder(),
                                  .maxAll = depth == Depth::Full && enumerable};
        const RunControl nested = control.nested();
        parallelFor(static_cast<int>(part.found.size()), control.threadCount(),
                    [&](int at, int /*worker*/) {
                        const int example = part.sample.chosen[at];
                        if (!part.outputs.truth(example).empty() && !nested.shouldStop()) {
                            const OutputFigures found = measureOutputs(
                                part.outputs, example, of_.weights, method_, exact, nested);
                            if (!nested.shouldStop()) {
                                part.found[at] = found;
                            }
                        }
                    });
    }

    /// A large model gets fewer draws, each of which decodes only its own share of the examples.
    void drawGibbs(const RunControl& control) {
        const bool large = of_.weights.size() > 10'000;
        const int draws = large ? 4 : 12;
        for (int draw = 0; draw < draws && !control.shouldStop(); ++draw) {
            const std::vector<double> drawn =
                perturbed(of_.weights, *alpha_, run_.settings.noise, method_.seed, draw);
            for (Part& part : parts_) {
                const std::optional<double> mean =
                    meanDistortion(part, drawn, draw, large ? draws : 1, control);
                if (mean && !control.shouldStop()) {
                    part.gibbsDraws.push_back(*mean);
                }
            }
        }
    }

    /// Over every `stride`-th example, unless that would leave fewer than four.
    std::optional<double> meanDistortion(const Part& part, Weights drawn, int draw, int stride,
                                         const RunControl& control) const {
        OutputMethod method = method_;
        method.decodesExactly = !part.outputs.whyNoDecoder();
        const RunControl nested = control.nested();
        const auto count = static_cast<int>(part.found.size());
        std::vector<std::optional<double>> distortions(count);
        parallelFor(count, control.threadCount(), [&](int at, int /*worker*/) {
            const bool due = count < 4 * stride || at % stride == draw % stride;
            if (due && part.found[at] && !nested.shouldStop()) {
                const int example = part.sample.chosen[at];
                const auto space = part.outputs.space(example, drawn, 1);
                distortions[at] = method.objective.distortion(
                    space->distortion(decode(*space, method, example, nested, draw + 1)));
            }
        });
        return weightedMean(distortions, part.sample.counts.weighted, std::identity(), true);
    }

    /// Every example of such a sample is labelled.
    void addErrorTerms(const Part& part, Figures& figures) const {
        std::vector<std::optional<double>> errors;
        errors.reserve(part.found.size());
        for (const std::optional<OutputFigures>& found : part.found) {
            errors.emplace_back(found ? found->error : 1);
        }
        addHeldOutError(*run_.test, part.sample.chosen, errors, run_.testSeen, figures);
    }

    /// Adds nothing unless every labelled example has been measured.
    void addMeans(const Part& part, Figures& figures) const {
        const auto& [split, chosen, allCounts] = part.sample;
        std::vector<OutputFigures> examples;
        std::vector<int> labelled;
        double elements = 0;
        double wrong = 0;
        for (std::size_t at = 0; at < chosen.size(); ++at) {
            const auto size = static_cast<double>(part.outputs.truth(chosen[at]).size());
            if (size > 0 && !part.found[at]) {
                return;
            }
            if (size > 0) {
                examples.push_back(*part.found[at]);
                labelled.push_back(chosen[at]);
                elements += allCounts.weighted[at] * size;
                wrong += allCounts.weighted[at] * std::round(examples.back().error * size);
            }
        }
        const ExampleCounts counts = countsOf(run_.part(split), labelled);
        const auto add = [&](FigureId id, auto get) {
            addMean(figures, {part.sample.split, id}, examples, counts, get);
        };
        add(FigureId::OutputHinge, &OutputFigures::hinge);
        add(FigureId::ApproximateDistortion, &OutputFigures::approximateDistortion);
        add(FigureId::ExactDistortion, &OutputFigures::exactDistortion);
        add(FigureId::MaxRandom, &OutputFigures::maxRandom);
        add(FigureId::MaxAll, &OutputFigures::maxAll);
        add(FigureId::CertifiedShare, &OutputFigures::certified);
        add(FigureId::FullDistortion, &OutputFigures::fullDistortion);
        add(FigureId::BetaFailures,
            [beta = run_.facts.at(FigureId::Beta)](const OutputFigures& example) {
                return example.fullDistortion < 1 - beta ? 1.0 : 0.0;
            });
        if (!run_.task.traits.hasRelaxation &&
            elements > 0) { // Otherwise these are the rounding's.
            figures[{split, FigureId::Hamming}] = wrong / elements;
            figures[{split, FigureId::Accuracy}] = 1 - wrong / elements;
        }
        if (const Estimate gibbs = estimateMean(part.gibbsDraws); gibbs.interval) {
            figures[{split, FigureId::Gibbs}] = gibbs.mean;
            figures[{split, FigureId::GibbsInterval}] = *gibbs.interval;
        }
    }

    const Measurement& of_;
    const PreparedRun& run_;
    bool isReference_;
    OutputMethod method_;
    std::optional<double> alpha_; ///< The Gibbs decoder draws its weights as alpha w + noise.
    std::vector<Part> parts_;
};

} // namespace

std::unique_ptr<Measurement::Measures> outputMeasures(const Measurement& measurement) {
    return std::make_unique<OutputMeasures>(measurement);
}

} // namespace tightrope
