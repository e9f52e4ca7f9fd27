// The terms of the bound sampled-gibbs: the distortion of a run's own decoder under noisy weights.

#include <tightrope/bounds/confidence.h>
#include <tightrope/core/parallel.h>
#include <tightrope/experiment/run/measurement.h>
#include <tightrope/learning/output_measuring.h>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace tightrope {
namespace {

/// A parser's features depend on the sample through its list of tags. The prior covers every list,
/// at the price of the length of a code for this one: one bit for each of Universal Dependencies'
/// tags, or else its spelling.
double priceOfTags(const std::vector<std::string>& tags) {
    static constexpr auto universal = std::to_array<std::string_view>(
        {"", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON",
         "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"});
    bool allUniversal = true;
    std::size_t symbols = 1;
    for (const std::string& tag : tags) {
        allUniversal = allUniversal && std::ranges::count(universal, tag) > 0;
        symbols += tag.size() + 1;
    }
    constexpr double alphabet = 258; // The bytes, and the ends of a tag and of the list.
    return std::numbers::ln2 + (allUniversal ? universal.size() * std::numbers::ln2
                                             : static_cast<double>(symbols) * std::log(alphabet));
}

/// Labelled examples to draw from, each in proportion to its count.
struct Urn {
    const OutputSet& outputs;
    std::vector<int> examples;
    std::vector<double> cumulative;

    Urn(const OutputSet& set, std::span<const int> chosen, std::span<const double> counts)
        : outputs(set) {
        for (std::size_t at = 0; at < chosen.size(); ++at) {
            if (!outputs.truth(chosen[at]).empty()) {
                examples.push_back(chosen[at]);
                cumulative.push_back(counts[at] + (cumulative.empty() ? 0 : cumulative.back()));
            }
        }
    }

    int draw(Random& random) const {
        const auto found = std::upper_bound(cumulative.begin(), cumulative.end() - 1,
                                            random.uniform() * cumulative.back());
        return examples[found - cumulative.begin()];
    }
};

class SampledGibbsMeasures final : public Measurement::Measures {
public:
    explicit SampledGibbsMeasures(const Measurement& measurement)
        : of_(measurement), run_(measurement.run),
          method_(outputMethodOf(run_.settings, run_.facts, of_.squaredLength)),
          // With these the draws add far less to the bound than the examples do, and take a
          // fraction of the time of training.
          draws_(run_.dimension() > 10'000 ? std::min(run_.train.size() / 2, 1000)
                                           : 4 * std::min(run_.train.size(), 5000)) {}

    void measure(Depth depth, const RunControl& control) override {
        if (depth != Depth::Full || of_.squaredLength == 0 || run_.train.size() < 8) {
            return;
        }
        const Measurement::Sample& train = of_.samples.front();
        const Urn weighted(*run_.taught, train.chosen, train.counts.weighted);
        if (weighted.examples.empty()) {
            return;
        }
        const double alpha = chooseAlpha(weighted, control);
        const FigureKey term(Split::Train, FigureId::SampledGibbs);
        Figures found;
        found[FigureId::SampledAlpha] = alpha;
        found[FigureId::SampledDivergence] = divergenceAt(alpha);
        found[FigureId::SampledDraws] = draws_;
        found[term] = meanDistortion(weighted, alpha, draws_, Stream::Bound, control);
        const Urn distinct(*run_.taught, train.chosen, train.counts.distinct);
        found[term.distinct()] =
            distinct.cumulative == weighted.cumulative
                ? found.at(term)
                : meanDistortion(distinct, alpha, draws_, Stream::Bound, control);
        if (const Measurement::Sample& last = of_.samples.back(); last.split == Split::Test) {
            const Urn heldOut(run_.outputs(Split::Test), last.chosen, last.counts.weighted);
            if (!heldOut.examples.empty()) {
                found[{Split::Test, FigureId::SampledGibbs}] =
                    meanDistortion(heldOut, alpha, draws_ / 4, Stream::HeldOut, control);
            }
        }
        if (!control.shouldStop()) {
            figures_ = std::move(found);
        }
    }

    void addTo(Figures& figures) const override {
        figures.insert(figures_.begin(), figures_.end());
    }

private:
    enum class Stream : std::uint64_t { Pilot = std::uint64_t{1} << 61, Bound, HeldOut };

    double divergenceAt(double alpha) const {
        return noiseDivergence(run_.settings.noise, of_.weights, alpha) +
               (run_.map.tags.empty() ? 0 : priceOfTags(run_.map.tags));
    }

    /// By draws of its own. The bound's draws are then made at one alpha, and share no delta.
    double chooseAlpha(const Urn& urn, const RunControl& control) const {
        const double examples = run_.facts.at(FigureId::DistinctExamples);
        double chosen = 0;
        double lowest = 2;
        for (int step = 0; step < 10 && !control.shouldStop(); ++step) {
            // Normal noise then has a divergence of 0.002 to 8 for each example.
            const double alpha =
                std::sqrt(0.004 * std::pow(2.5, step) * examples) / std::sqrt(of_.squaredLength);
            const double budget =
                (divergenceAt(alpha) + std::log(4 * std::sqrt(examples) / run_.spec.delta)) /
                examples;
            if (klInverse(0, budget) >= lowest) {
                break;
            }
            const double bound = klInverse(
                meanDistortion(urn, alpha, std::max(2, draws_ / 16), Stream::Pilot, control),
                budget);
            if (bound < lowest) {
                lowest = bound;
                chosen = alpha;
            }
        }
        return chosen;
    }

    /// Each draw has its own example, weights and proposals. It means nothing after a stop.
    double meanDistortion(const Urn& urn, double alpha, int draws, Stream stream,
                          const RunControl& control) const {
        const RunControl nested = control.nested();
        std::vector<double> distortions(draws);
        std::vector<ZeroBuffer> buffers(control.threadCount());
        parallelFor(draws, control.threadCount(), [&](int draw, int worker) {
            if (nested.shouldStop()) {
                return;
            }
            Random random(method_.seed, draw, static_cast<std::uint64_t>(stream));
            const int example = urn.draw(random);
            // Earlier draws leave their weights behind, but only where this example does not look.
            const std::span<double> drawn = buffers[worker].take(of_.weights.size());
            for (const int index : urn.outputs.weightsRead(example)) {
                drawn[index] = alpha * of_.weights[index] + drawNoise(run_.settings.noise, random);
            }
            const auto space = urn.outputs.space(example, drawn, 1);
            distortions[draw] = method_.objective.distortion(
                space->distortion(decode(*space, method_, random, nested)));
        });
        return std::accumulate(distortions.begin(), distortions.end(), 0.0) / draws;
    }

    const Measurement& of_;
    const PreparedRun& run_;
    OutputMethod method_;
    int draws_;
    Figures figures_;
};

} // namespace

std::unique_ptr<Measurement::Measures> sampledGibbsMeasures(const Measurement& measurement) {
    return std::make_unique<SampledGibbsMeasures>(measurement);
}

} // namespace tightrope
