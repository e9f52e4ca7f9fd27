#include <tightrope/experiment/run/output_inspector.h>

#include <tightrope/core/parallel.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/learning/output_measuring.h>
#include <tightrope/structured/outputs/proposals.h>

#include <algorithm>

namespace tightrope {

struct OutputInspector::View {
    const OutputSet& outputs;
    Weights weights;
    OutputMethod method;

    ShownOutput show(const OutputSpace& space, int index, const Output& output) const {
        const bool labelled = !outputs.truth(index).empty();
        return {space.elements(output), space.score(output),
                labelled ? method.objective.distortion(space.distortion(output)) : 0};
    }
};

namespace {

OutputCanvas canvasOf(const PreparedRun& run, Split split, int index) {
    const MappedData& part = run.part(split);
    const OutputShape shape = part.examples->shape(index);
    OutputCanvas canvas{shape.kind};
    const LabelScheme scheme = run.labelScheme();
    for (const LabelScheme::Variable& variable : scheme.variables) {
        if (!variable.name.empty()) {
            canvas.nodes.push_back(variable.name);
        }
    }
    for (const Token& token : part.data->examples[index].tokens) {
        canvas.nodes.push_back(token.form);
    }
    while (std::ssize(canvas.nodes) < shape.nodes) {
        canvas.nodes.push_back(std::to_string(canvas.nodes.size()));
    }
    return canvas;
}

/// Draws of alpha w + noise. A parser has half a million weights and a sentence reads few of them,
/// so beyond `stride_` weights the draws take their noise from shifted windows of one sequence.
class WeightDraws {
public:
    WeightDraws(Weights weights, double alpha, Noise noise, std::uint64_t seed, int draws)
        : weights_(weights), alpha_(alpha), stride_(std::min<std::size_t>(weights.size(), 4096)),
          noise_(weights.size() + stride_ * draws) {
        Random random(seed);
        std::ranges::generate(noise_, [&] { return drawNoise(noise, random); });
    }

    void fill(int draw, std::vector<double>& drawn) const {
        drawn.resize(weights_.size());
        std::ranges::transform(
            weights_, std::span(noise_).subspan(stride_ * draw), drawn.begin(),
            [this](double weight, double noise) { return alpha_ * weight + noise; });
    }

private:
    Weights weights_;
    double alpha_;
    std::size_t stride_;
    std::vector<double> noise_;
};

/// One decoder's results, example by example.
struct DecoderTally {
    std::vector<double> distortions;
    double seconds = 0;

    void add(double distortion, double taken) {
        distortions.push_back(distortion);
        seconds += taken;
    }

    ProposalTrial trial(int proposals) const {
        const Estimate estimate = estimateMean(distortions);
        return {proposals, estimate.mean, estimate.interval.value_or(0),
                seconds / static_cast<double>(distortions.size())};
    }
};

} // namespace

OutputInspector::OutputInspector(RunInspector inspector) : inspector_(std::move(inspector)) {
    if (!inspector_.run_->settings.trainer->onOutputs) {
        throw Error("only runs of max-all and max-random have proposals");
    }
}

OutputInspector::View OutputInspector::view(const Checkpoint& checkpoint, Split split) const {
    const PreparedRun& run = *inspector_.run_;
    const Weights weights = weightsOf(checkpoint, run.dimension());
    return {run.outputs(split), weights,
            outputMethodOf(run.settings, run.facts, squaredNorm(weights))};
}

std::vector<std::optional<double>> OutputInspector::distortions(const Checkpoint& checkpoint,
                                                                Split split,
                                                                const RunControl& control) const {
    const View at = view(checkpoint, split);
    std::vector<std::optional<double>> found(at.outputs.size());
    parallelFor(at.outputs.size(), control.threadCount(), [&](int index, int /*worker*/) {
        if (!at.outputs.truth(index).empty() && !control.shouldStop()) {
            const auto space = at.outputs.space(index, at.weights, 1);
            const Output decoded = tightrope::decode(*space, at.method, index, control.nested());
            if (!control.shouldStop()) {
                found[index] = space->distortion(decoded);
            }
        }
    });
    return found;
}

Decoding OutputInspector::decode(const Checkpoint& checkpoint, Split split, int index,
                                 const RunControl& control) const {
    inspector_.example(split, index);
    const View at = view(checkpoint, split);
    const auto space = at.outputs.space(index, at.weights, 1);
    Random random = proposalStream(at.method, index);
    const std::vector<Output> proposals =
        drawProposals(*space, at.method.proposals, random, control);
    const Output& best = bestProposal(*space, proposals);
    Decoding decoding{
        .canvas = canvasOf(*inspector_.run_, split, index),
        .decoded = at.show(*space, index, at.method.decodesExactly ? space->best(control) : best)};
    for (const Output& proposal : proposals) {
        decoding.proposals.push_back(at.show(*space, index, proposal));
    }
    if (const Output& truth = space->truth(); !truth.empty()) {
        decoding.truth = at.show(*space, index, truth);
        if (const Violation worst = worstProposal(*space, truth, proposals, at.method.objective);
            worst.hinge > 0) {
            decoding.violator =
                static_cast<int>(std::ranges::find(proposals, worst.output) - proposals.begin());
        }
    }
    return decoding;
}

std::vector<ShownOutput> OutputInspector::climb(const Checkpoint& checkpoint, Split split,
                                                int index, int proposal) const {
    inspector_.example(split, index);
    const View at = view(checkpoint, split);
    const auto space = at.outputs.space(index, at.weights, 1);
    Random random = proposalStream(at.method, index);
    Output output = space->sample(random);
    for (int earlier = 0; earlier < proposal; ++earlier) {
        output = space->sample(random);
    }
    std::vector<Output> path{output};
    space->climb(output, &path, {});
    std::vector<ShownOutput> shown;
    shown.reserve(path.size());
    for (const Output& step : path) {
        shown.push_back(at.show(*space, index, step));
    }
    return shown;
}

std::vector<ElementFrequency> OutputInspector::frequencies(const Checkpoint& checkpoint,
                                                           Split split, int index, double alpha,
                                                           int draws,
                                                           const RunControl& control) const {
    inspector_.example(split, index);
    View at = view(checkpoint, split);
    at.method.decodesExactly = !at.outputs.whyNoDecoder();
    std::vector<std::vector<Element>> decoded(std::max(draws, 0));
    const WeightDraws source(at.weights, alpha, inspector_.run_->settings.noise, at.method.seed,
                             std::max(draws, 0));
    std::vector<std::vector<double>> drawn(control.threadCount());
    parallelFor(draws, control.threadCount(), [&](int draw, int worker) {
        if (control.shouldStop()) {
            return;
        }
        if (worker == 0) {
            control.report({.stage = "decoding", .share = 1.0 * draw / draws});
        }
        source.fill(draw, drawn[worker]);
        const auto space = at.outputs.space(index, drawn[worker], 1);
        decoded[draw] = space->elements(
            tightrope::decode(*space, at.method, index, control.nested(), draw + 1));
    });
    std::erase(decoded, std::vector<Element>());
    std::map<Element, ElementFrequency> counts;
    const auto plain = at.outputs.space(index, at.weights, 1);
    for (const Element element : plain->elements(plain->truth())) {
        counts[element].inTruth = true;
    }
    for (const std::vector<Element>& elements : decoded) {
        for (const Element element : elements) {
            ++counts[element].share;
        }
    }
    std::vector<ElementFrequency> list;
    list.reserve(counts.size());
    for (const auto& [element, count] : counts) {
        list.push_back(
            {element, count.share / std::max<double>(1, std::ssize(decoded)), count.inTruth});
    }
    return list;
}

ProposalCurve
OutputInspector::proposalCurve(const Checkpoint& checkpoint, Split split,
                               std::span<const int> counts, const RunControl& control,
                               const std::function<void(const ProposalCurve&)>& onPartial) const {
    const View at = view(checkpoint, split);
    constexpr int mostExamples = 200;
    const int wanted = std::min(mostExamples, at.outputs.size());
    std::vector<DecoderTally> tallies(counts.size());
    DecoderTally exact;
    ProposalCurve curve;
    for (int index = 0; index < at.outputs.size() && curve.examples < wanted; ++index) {
        if (at.outputs.truth(index).empty()) {
            continue;
        }
        // A smaller T is the start of a larger one, so one sequence of proposals serves them all.
        const Stopwatch drawing;
        const auto space = at.outputs.space(index, at.weights, 1);
        const double scoring = drawing.seconds();
        Random random = proposalStream(at.method, index);
        std::vector<Output> kept; // The best so far, and those drawn since.
        int drawn = 0;
        for (std::size_t step = 0; step < counts.size(); ++step) {
            std::ranges::move(drawProposals(*space, counts[step] - drawn, random, control),
                              std::back_inserter(kept));
            drawn = counts[step];
            kept = {bestProposal(*space, kept)};
            tallies[step].add(space->distortion(kept.front()), drawing.seconds());
        }
        if (!at.outputs.whyNoDecoder()) {
            const Stopwatch decoding;
            const Output best = space->best(control.nested());
            exact.add(space->distortion(best), scoring + decoding.seconds());
        }
        if (control.shouldStop()) {
            break;
        }
        curve = {.examples = curve.examples + 1};
        for (std::size_t step = 0; step < counts.size(); ++step) {
            curve.trials.push_back(tallies[step].trial(counts[step]));
        }
        curve.exact = exact.distortions.empty() ? std::nullopt : std::optional(exact.trial(0));
        control.report({.stage = "decoding", .share = 1.0 * curve.examples / wanted});
        if (onPartial && curve.examples % 10 == 0) {
            onPartial(curve);
        }
    }
    return curve;
}

} // namespace tightrope
