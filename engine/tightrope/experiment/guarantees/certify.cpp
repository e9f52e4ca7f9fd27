#include <tightrope/experiment/guarantees/certify.h>

#include <tightrope/core/parallel.h>
#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/guarantees/anytime_tally.h>
#include <tightrope/experiment/guarantees/held_out_error.h>
#include <tightrope/experiment/run/applied_model.h>
#include <tightrope/experiment/run/example_means.h>
#include <tightrope/experiment/run/released_runs.h>
#include <tightrope/learning/output_measuring.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

/// The last weights of a finished run that stands alone owe nothing to its held-out data.
bool wasStoppedOrChosen(const RunRecord& record) {
    return !record.finished() || figure(record.facts, FigureId::RunsCompared) > 1 ||
           record.facts.has(FigureId::TestChosenOn);
}

/// Marks in `stale` the examples that are not fresh, and says so if they are too many.
std::vector<BrokenAssumption> markStale(const RunRecord& record, const MappedData& data,
                                        std::vector<bool>& stale) {
    const std::vector<bool> trained = occursIn(data.inputs, storedHashes(record, blob::inputs));
    const std::vector<bool> other =
        occursIn(data.inputs,
                 wasStoppedOrChosen(record) ? storedHashes(record, blob::otherInputs) : Hashes());
    stale.resize(data.size());
    for (int example = 0; example < data.size(); ++example) {
        stale[example] = stale[example] || trained[example] || other[example];
    }
    const auto trainedOn = static_cast<double>(std::ranges::count(trained, true));
    std::vector<BrokenAssumption> broken = checkFresh(
        trainedOn, static_cast<double>(std::ranges::count(stale, true)) - trainedOn, data.size());
    if (wasStoppedOrChosen(record) && needsRecount(record) &&
        figure(record.facts, FigureId::TestExamples) != 0) {
        broken.push_back({Assumption::UnseenExamples,
                          "the data on which the run was stopped or chosen is not "
                          "at hand to compare; relink it"});
    }
    return broken;
}

/// One call of certify().
class Certifier {
public:
    Certifier(const RunRecord& record, const Dataset& data, double delta, const RunControl& control,
              CertifyOptions options)
        : record_(record), control_(control), options_(std::move(options)),
          model_(record, data, control), stale_(options_.chosenOn),
          broken_(markStale(record, model_.mapped, stale_)),
          inputs_{.delta = delta, .binaryPairwise = isBinaryPairwise(record)},
          order_(model_.all()) {
        std::erase_if(order_, [&](int example) { return data.examples[example].weight <= 0; });
        if (order_.empty()) {
            throw Error(data.name, 0, "no example has a weight above 0");
        }
        // A file may be sorted by its values, and "anytime" needs an order that ignores them.
        Random(0, 0, 0xa271).shuffle(order_);
    }

    Certificate run() && {
        model_.task.traits.hasRelaxation ? certifyRelaxation() : certifyDecoder();
        return std::move(certificate_);
    }

private:
    /// Solves the examples in batches that grow with the curve, until the target or a stop.
    std::vector<ExampleFigures> read(AnytimeTally& tally) {
        std::vector<ExampleFigures> found;
        while (found.size() < order_.size() && !control_.shouldStop()) {
            const auto rest = std::span(order_).subspan(found.size());
            const auto batch = rest.first(std::min(rest.size(), 16 + found.size() / 16));
            for (ExampleFigures& example : model_.measure(batch, control_)) {
                // Past one that a stop cut short, those that are quick to solve would come first.
                if ((example.solved || !control_.shouldStop()) &&
                    tally.examples() == std::ssize(found)) {
                    const int index = order_[found.size()];
                    tally.add(index, stale_[index] ? 1 : example.distanceUpper);
                }
                example.rounded = Assignment();
                found.push_back(std::move(example));
            }
            if (extendCurve(tally)) {
                certificate_.unread = static_cast<int>(order_.size()) - tally.examples();
                order_.resize(tally.examples());
            }
        }
        found.resize(order_.size());
        return found;
    }

    /// Whether the bound has reached the target.
    bool extendCurve(const AnytimeTally& tally) {
        AnytimeCurve& curve = certificate_.curve;
        const BoundReport report = tally.bound(inputs_, broken_);
        const double bound = report.value;
        curve.diagnostic = !report.guarantee();
        if (tally.examples() > (curve.examples.empty() ? 0 : curve.examples.back())) {
            curve.examples.push_back(tally.examples());
            curve.bounds.push_back(bound);
            if (options_.onCurve && !tightByStructure(record_)) {
                options_.onCurve(curve);
            }
        }
        const std::string stage = fmt::format("certifying, at {:.4g} so far", bound);
        control_.report(
            {.stage = stage, .share = tally.examples() / static_cast<double>(order_.size())});
        return bound <= options_.target;
    }

    void certifyRelaxation() {
        AnytimeTally tally(model_.mapped);
        const std::vector<ExampleFigures> found = read(tally);
        const ExampleCounts counts = countsOf(model_.mapped, order_);
        Figures means = countedExamples(counts);
        addExampleMeans(found, counts, Split::Test, means);
        certificate_.unsolved =
            static_cast<int>(std::ranges::count(found, false, &ExampleFigures::solved));
        certificate_.integralShare = *weightedMean(found, counts.weighted, [](const auto& example) {
            return example.integral ? 1.0 : 0.0;
        });
        certificate_.distanceLower = means.at({Split::Test, FigureId::DistanceLower});
        certificate_.distanceUpper = means.at({Split::Test, FigureId::DistanceUpper});
        certificate_.bound = tally.bound(inputs_, broken_);
        remarkOnStale(certificate_.bound, means);
        if (certificate_.unread > 0) {
            return; // The other bounds need a number of examples that was fixed beforehand.
        }
        certificate_.others.push_back(heldOutBoundFrom(means, inputs_, broken_).value());
        if (!options_.target && certificate_.unsolved == 0) {
            std::swap(certificate_.bound, certificate_.others.front());
        }
        if (auto error = errorBound(errorsOf(model_.mapped, order_, found), means)) {
            certificate_.others.push_back(std::move(*error));
        }
    }

    void certifyDecoder() {
        const OutputSet& outputs = *model_.mapped.examples;
        std::erase_if(order_, [&](int example) { return outputs.truth(example).empty(); });
        if (order_.empty() || options_.target) {
            throw Error("this run uses no relaxation, so there is no integrality distance to "
                        "certify; its error is certified from labelled data, without a target");
        }
        const OutputMethod method =
            outputMethodOf(model_.settings, record_.facts, squaredNorm(model_.weights));
        std::vector<std::optional<double>> errors(order_.size());
        const RunControl nested = control_.nested();
        parallelFor(static_cast<int>(order_.size()), control_.threadCount(), [&](int at, int) {
            if (!nested.shouldStop()) {
                const auto space = outputs.space(order_[at], model_.weights, 1);
                const double error = space->distortion(decode(*space, method, order_[at], nested));
                errors[at] = nested.shouldStop() ? std::nullopt : std::optional(error);
            }
        });
        certificate_.unsolved =
            static_cast<int>(std::ranges::count(errors, std::optional<double>()));
        std::ranges::replace(errors, std::optional<double>(), 1.0);
        certificate_.bound =
            errorBound(errors, countedExamples(countsOf(model_.mapped, order_))).value();
    }

    Figures countedExamples(const ExampleCounts& counts) {
        certificate_.examples = static_cast<int>(order_.size());
        std::vector<bool> stale;
        stale.reserve(order_.size());
        for (const int example : order_) {
            stale.push_back(stale_[example]);
        }
        Figures figures;
        addExampleCounts(counts, Split::Test, figures);
        addSeenShare(stale, counts, figures);
        return figures;
    }

    std::optional<BoundReport> errorBound(std::span<const std::optional<double>> errors,
                                          Figures figures) const {
        addHeldOutError(model_.mapped, order_, errors, stale_, figures);
        return errorBoundFrom(figures, inputs_, broken_);
    }

    const RunRecord& record_;
    const RunControl& control_;
    const CertifyOptions options_;
    const AppliedModel model_;
    std::vector<bool> stale_;
    const std::vector<BrokenAssumption> broken_;
    const BoundInputs inputs_;
    std::vector<int> order_; ///< The examples that count, in the order in which they are read.
    Certificate certificate_;
};

} // namespace

std::vector<BoundReport> Certificate::bounds() const {
    std::vector<BoundReport> all{bound};
    all.insert(all.end(), others.begin(), others.end());
    return all;
}

Certificate certify(const RunRecord& record, const Dataset& data, double delta,
                    const RunControl& control, CertifyOptions options) {
    for (const auto& [name, value] :
         {std::pair("delta", delta), std::pair("the target", options.target.value_or(0.5))}) {
        if (!(value > 0 && value < 1)) {
            throw Error(fmt::format("{} must lie between 0 and 1, not {}", name, value));
        }
    }
    return Certifier(record, data, delta, control, std::move(options)).run();
}

} // namespace tightrope
