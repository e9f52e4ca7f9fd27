#include <tightrope/experiment/run/output_inspector.h>

#include <tightrope/core/parallel.h>
#include <tightrope/core/stopwatch.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/structured/outputs/proposals.h>
#include <tightrope/structured/recipe.h>
#include <tightrope/structured/synthetic.h>

#include <algorithm>

namespace tightrope {

struct OutputInspector::View {
    const OutputSet& outputs;
    Weights weights;
    OutputMethod method;

    ShownOutput show(const OutputSpace& space, int index, const Output& output) const {
        ShownOutput shown{.elements = space.elements(output), .score = space.score(output)};
        if (const Output& truth = outputs.truth(index); !truth.empty()) {
            const double natural = space.distortion(output);
            shown.distortion = method.objective.distortion(natural);
            shown.partDistance = space.partDistance(output);
            shown.margin = space.score(truth) - shown.score;
            shown.hinge = method.objective.hinge(natural, shown.partDistance, shown.margin);
        }
        return shown;
    }
};

namespace {

OutputCanvas canvasOf(const PreparedRun& run, const EncodedData& part, int index) {
    using enum OutputCanvas::Kind;
    OutputCanvas canvas{run.encoding.structure == Structure::Parse ? Parse : Labelling};
    int count = part.data->examples[index].nodeCount();
    if (run.encoding.kind == DataKind::Outputs) {
        const Recipe& recipe = *part.data->recipe;
        canvas.kind = recipe.model == Recipe::Model::Trees  ? Tree
                      : recipe.model == Recipe::Model::Dags ? Dag
                                                            : Set;
        count = recipe.size;
    } else if (run.encoding.kind == DataKind::MultiLabel) {
        canvas.nodes = run.encoding.labelNames;
    }
    for (const Token& token : part.data->examples[index].tokens) {
        canvas.nodes.push_back(token.form);
        canvas.tags.push_back(token.tag);
    }
    while (std::ssize(canvas.nodes) < count) {
        canvas.nodes.push_back(std::to_string(canvas.nodes.size()));
    }
    return canvas;
}

} // namespace

OutputInspector::OutputInspector(RunInspector inspector) : inspector_(std::move(inspector)) {
    if (!inspector_.run_->train.outputs) {
        throw Error("only runs of max-all and max-random have proposals");
    }
}

OutputInspector::View OutputInspector::view(const Checkpoint& checkpoint, Split split) const {
    const EncodedData& part = inspector_.part(split);
    if (!part.outputs) {
        throw Error("this run has no held-out data");
    }
    const Weights weights = weightsOf(checkpoint, part.dimension());
    const PreparedRun& run = *inspector_.run_;
    return {*part.outputs, weights, outputMethodOf(run.spec, run.facts, squaredNorm(weights))};
}

std::vector<std::optional<double>> OutputInspector::distortions(const Checkpoint& checkpoint,
                                                                Split split,
                                                                const RunControl& control) const {
    const View at = view(checkpoint, split);
    std::vector<std::optional<double>> found(at.outputs.size());
    parallelFor(at.outputs.size(), control.threadCount(), [&](int index, int /*worker*/) {
        if (!at.outputs.truth(index).empty() && !control.shouldStop()) {
            const auto space = at.outputs.space(index, at.weights, 1);
            found[index] =
                space->distortion(tightrope::decode(*space, at.method, index, control.nested()));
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
        .canvas = canvasOf(*inspector_.run_, inspector_.part(split), index),
        .decoded = at.show(*space, index, at.method.decodesExactly ? space->best(control) : best),
        .bestProposal = static_cast<int>(&best - proposals.data())};
    for (const Output& proposal : proposals) {
        decoding.proposals.push_back(at.show(*space, index, proposal));
    }
    if (const Output& truth = at.outputs.truth(index); !truth.empty()) {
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
    parallelFor(draws, control.threadCount(), [&](int draw, int /*worker*/) {
        if (!control.shouldStop()) {
            const std::vector<double> drawn = perturbed(at.weights, alpha, at.method.seed, draw);
            const auto space = at.outputs.space(index, drawn, 1);
            decoded[draw] = space->elements(
                tightrope::decode(*space, at.method, index, control.nested(), draw + 1));
        }
    });
    std::erase(decoded, std::vector<Element>());
    std::map<Element, ElementFrequency> counts;
    for (const Element element :
         at.outputs.space(index, at.weights, 1)->elements(at.outputs.truth(index))) {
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

ProposalCurve OutputInspector::proposalCurve(const Checkpoint& checkpoint, Split split,
                                             std::span<const int> counts,
                                             const RunControl& control) const {
    const View at = view(checkpoint, split);
    const auto trial = [&](int proposals) -> std::optional<ProposalTrial> {
        OutputMethod method = at.method;
        method.proposals = proposals;
        method.decodesExactly = proposals == 0;
        std::vector<double> found;
        const Stopwatch stopwatch;
        for (int index = 0;
             index < at.outputs.size() && found.size() < 200 && !control.shouldStop(); ++index) {
            if (!at.outputs.truth(index).empty()) {
                const auto space = at.outputs.space(index, at.weights, 1);
                found.push_back(
                    space->distortion(tightrope::decode(*space, method, index, control.nested())));
            }
        }
        if (found.empty() || control.shouldStop()) {
            return std::nullopt;
        }
        const Estimate estimate = estimateMean(found);
        return ProposalTrial{proposals, estimate.mean, estimate.interval.value_or(0),
                             stopwatch.seconds() / static_cast<double>(found.size())};
    };
    ProposalCurve curve{.exact = at.outputs.whyNoDecoder() ? std::nullopt : trial(0)};
    for (const int count : counts) {
        if (const std::optional<ProposalTrial> found = trial(std::max(count, 1))) {
            curve.trials.push_back(*found);
        }
    }
    return curve;
}

} // namespace tightrope
