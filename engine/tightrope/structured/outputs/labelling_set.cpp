// The labellings of a factor graph as a space of outputs. A proposal climbs by iterated conditional
// modes (Besag, 1986), and max-all's product hinge enumerates the labellings in Gray-code order.

#include <tightrope/structured/outputs/output_space.h>

#include <tightrope/inference/exact/exact_solver.h>
#include <tightrope/structured/known_labels.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace tightrope {
namespace {

/// Stands for a forbidden entry, so that differences of scores stay finite and climbs leave it.
constexpr double prohibitiveScore = -1e9;
/// The work of completing a truth: a few milliseconds. The bounds hold against any completion.
constexpr double completionWork = 3e6;

class LabellingSpace final : public OutputSpace {
public:
    LabellingSpace(const GraphSet& graphs, int example, const Output& labels, Weights weights,
                   double scale)
        : graphs_(graphs), example_(example), shape_(*graphs.coordinates(example)), labels_(labels),
          known_(
              static_cast<double>(std::ssize(labels) - std::ranges::count(labels, unknownLabel))),
          problem_{graphs.coordinates(example), std::vector<double>(shape_.size())},
          sums_(shape_.maxStates()) {
        graphs.fillScores(example, weights, problem_.scores);
        for (double& score : problem_.scores) {
            score = score == forbidden ? prohibitiveScore : scale * score;
        }
    }

    Output sample(Random& random) const override {
        Output output(shape_.variableCount());
        for (int variable = 0; variable < shape_.variableCount(); ++variable) {
            output[variable] = random.below(shape_.states(variable));
        }
        return output;
    }

    double score(const Output& output) const override { return problem_.score(output); }

    void climb(Output& output, std::vector<Output>* path,
               const RunControl& /*control*/) const override {
        const int variables = shape_.variableCount();
        for (int variable = 0, unchanged = 0; unchanged < variables; ++unchanged) {
            const std::span<const double> sums = conditional(problem_.scores, output, variable);
            const auto highest = std::ranges::max_element(sums);
            if (*highest - sums[output[variable]] > 1e-12 * std::abs(*highest)) {
                output[variable] = static_cast<int>(highest - sums.begin());
                unchanged = 0;
                if (path != nullptr) {
                    path->push_back(output);
                }
            }
            variable = (variable + 1) % variables;
        }
    }

    void listFeatures(const Output& output, double amount,
                      std::vector<Feature>& terms) const override {
        const std::vector<int> parts = partsOf(output);
        graphs_.listFeatures(example_, parts, std::vector<double>(parts.size(), amount), terms);
    }

    std::vector<Element> elements(const Output& output) const override {
        std::vector<Element> list;
        list.reserve(output.size());
        for (int variable = 0; variable < std::ssize(output); ++variable) {
            list.push_back({output[variable], variable});
        }
        return list;
    }

    const Output& truth() const override {
        if (known_ == static_cast<double>(labels_.size())) {
            return labels_;
        }
        if (completed_.empty()) {
            completed_ = bestCompletion();
        }
        return completed_;
    }

    double distortion(const Output& output) const override {
        int wrong = 0;
        for (int variable = 0; variable < shape_.variableCount(); ++variable) {
            wrong += mistakes(variable, output[variable]);
        }
        return wrong / known_;
    }

    double partDistance(const Output& output) const override {
        std::vector<int> differing;
        std::ranges::set_symmetric_difference(partsOf(output), partsOf(truth()),
                                              std::back_inserter(differing));
        return static_cast<double>(differing.size());
    }

    Output best(const RunControl& control) const override {
        return solve(problem_, control).assignment;
    }

    Violation mostViolating(const OutputObjective& objective,
                            const RunControl& control) const override {
        if (objective.loss == OutputLoss::Additive && !objective.zeroOne) {
            Problem augmented = problem_;
            augmented.constant = 1 - score(truth());
            for (int variable = 0; variable < shape_.variableCount(); ++variable) {
                if (labels_[variable] != unknownLabel) {
                    augmented.scores[shape_.variableOffset(variable) + labels_[variable]] -=
                        1 / known_;
                }
            }
            ExactResult result = solve(augmented, control);
            return {std::move(result.assignment), std::max(0.0, result.value), result.upperBound};
        }
        Violation worst{truth()};
        scanSlack(objective.loss == OutputLoss::Product, [&](const Output& output, double share,
                                                             double slack) {
            if (const double hinge = objective.hinge(share, 0, -slack); hinge > worst.hinge) {
                worst = {output, hinge, hinge};
            }
        });
        return worst;
    }

    double maxAll() const override {
        double largest = 0;
        scanSlack(true, [&](const Output& /*output*/, double share, double slack) {
            largest = slack >= 0 ? std::max(largest, share) : largest;
        });
        return largest;
    }

private:
    int mistakes(int variable, int state) const {
        return labels_[variable] != unknownLabel && labels_[variable] != state ? 1 : 0;
    }

    Output bestCompletion() const {
        Problem clamped = problem_;
        for (int variable = 0; variable < shape_.variableCount(); ++variable) {
            for (int state = 0; state < shape_.states(variable); ++state) {
                if (mistakes(variable, state) > 0) {
                    clamped.scores[shape_.variableOffset(variable) + state] = forbidden;
                }
            }
        }
        Output best = solveExact(clamped, {.workLimit = completionWork}, {.threads = 1}).assignment;
        return best.empty() ? withUnknownAsZero(labels_) : best;
    }

    /// A stopped search may have found nothing, and callers expect some output.
    ExactResult solve(const Problem& problem, const RunControl& control) const {
        ExactResult result = solveExact(problem, {}, control);
        result.assignment.resize(shape_.variableCount());
        return result;
    }

    /// In increasing order.
    std::vector<int> partsOf(const Output& output) const {
        std::vector<int> parts;
        parts.reserve(shape_.variableCount() + shape_.scopeCount());
        for (int variable = 0; variable < shape_.variableCount(); ++variable) {
            parts.push_back(shape_.variableOffset(variable) + output[variable]);
        }
        for (int scope = 0; scope < shape_.scopeCount(); ++scope) {
            parts.push_back(shape_.entry(scope, output));
        }
        std::erase_if(parts, [&](int part) { return !graphs_.hasFeatures(part); });
        return parts;
    }

    /// What each state of one variable scores, with the others as they are.
    std::span<const double> conditional(const std::vector<double>& scores, const Output& output,
                                        int variable) const {
        const int states = shape_.states(variable);
        std::copy_n(&scores[shape_.variableOffset(variable)], states, sums_.begin());
        for (const int scope : shape_.scopesOf(variable)) {
            int first = 0;
            int stride = 0;
            for (const int member : shape_.scope(scope)) {
                first = first * shape_.states(member) + (member == variable ? 0 : output[member]);
                stride = member == variable ? 1 : stride * shape_.states(member);
            }
            const double* entries = &scores[shape_.scopeOffset(scope) + first];
            for (int state = 0; state < states; ++state) {
                sums_[state] += entries[state * stride];
            }
        }
        return std::span(sums_).first(states);
    }

    /// Calls use(output, distortion, H - M or -M) for every labelling but the truth, changing one
    /// variable at a time.
    template <class Use>
    void scanSlack(bool withH, Use use) const {
        std::vector<double> scores = problem_.scores;
        if (withH) {
            for (int coordinate = 0; coordinate < shape_.size(); ++coordinate) {
                scores[coordinate] += graphs_.hasFeatures(coordinate) ? 1 : 0;
            }
            for (const int part : partsOf(truth())) {
                scores[part] -= 2;
            }
        }
        const int variables = shape_.variableCount();
        Output output = truth();
        std::vector<int> turns(variables);
        double slack = 0;
        for (int wrong = 0, variable = 0; variable < variables;) {
            if (++turns[variable] == shape_.states(variable)) {
                turns[variable++] = 0;
                continue;
            }
            const std::span<const double> sums = conditional(scores, output, variable);
            const int before =
                std::exchange(output[variable], (output[variable] + 1) % std::ssize(sums));
            slack += sums[output[variable]] - sums[before];
            wrong += mistakes(variable, output[variable]) - mistakes(variable, before);
            use(output, wrong / known_, slack);
            variable = 0;
        }
    }

    const GraphSet& graphs_;
    int example_;
    const Coordinates& shape_;
    const Output& labels_;
    double known_; ///< How many of the labels are.
    mutable Output completed_;
    Problem problem_;
    mutable std::vector<double> sums_;
};

class LabellingSet final : public OutputSet {
public:
    explicit LabellingSet(std::shared_ptr<const GraphSet> graphs) : graphs_(std::move(graphs)) {
        for (int example = 0; example < graphs_->size(); ++example) {
            if (!graphs_->illegalLabels(example).empty()) {
                legalParts_.emplace(example, withIllegalAsUnknown(*graphs_, example));
            }
        }
    }

    int size() const override { return graphs_->size(); }
    int dimension() const override { return graphs_->dimension(); }
    const Output& truth(int example) const override {
        const Assignment& labels =
            legalParts_.contains(example) ? legalParts_.at(example) : graphs_->labels(example);
        const bool usable = std::ranges::count(labels, unknownLabel) < std::ssize(labels) &&
                            std::ranges::count(labels, unseenLabel) == 0;
        return usable ? labels : none_;
    }
    std::unique_ptr<OutputSpace> space(int example, Weights weights, double scale) const override {
        return std::make_unique<LabellingSpace>(*graphs_, example, truth(example), weights, scale);
    }

    std::vector<int> weightsRead(int example) const override {
        std::vector<int> coordinates;
        for (int coordinate = 0; coordinate < graphs_->coordinates(example)->size(); ++coordinate) {
            if (graphs_->hasFeatures(coordinate)) {
                coordinates.push_back(coordinate);
            }
        }
        std::vector<Feature> terms;
        graphs_->listFeatures(example, coordinates, std::vector<double>(coordinates.size(), 1),
                              terms);
        std::vector<int> read;
        std::vector<bool> listed(dimension());
        for (const Feature& term : terms) {
            if (!listed[term.column]) {
                listed[term.column] = true;
                read.push_back(term.column);
            }
        }
        return read;
    }

    const GraphSet& graphs() const override { return *graphs_; }
    OutputShape shape(int example) const override {
        return {OutputKind::Labelling, graphs_->coordinates(example)->variableCount()};
    }

    double logCount(int example) const override {
        double sum = 0;
        for (const int states : graphs_->coordinates(example)->stateCounts()) {
            sum += std::log(states);
        }
        return sum;
    }

    /// No value is published. This is the chance that a uniform labelling has some label right.
    double beta() const override {
        double largest = 0;
        for (int example = 0; example < size(); ++example) {
            double allWrong = 1;
            for (const int states : graphs_->coordinates(example)->stateCounts()) {
                allWrong *= 1 - 1.0 / states;
            }
            largest = std::max(largest, 1 - allWrong);
        }
        return largest;
    }

    double activeParts() const override { return dimension(); }
    std::optional<std::string> whyNoDecoder() const override { return std::nullopt; }
    std::optional<std::string> whyNoMaxAll(const OutputObjective& objective) const override {
        if (objective.loss == OutputLoss::Additive && !objective.zeroOne) {
            return std::nullopt;
        }
        double largest = 0;
        for (int example = 0; example < size(); ++example) {
            largest = std::max(largest, logCount(example));
        }
        return whyNotEnumerable(largest);
    }
    std::string weightName(int index) const override { return graphs_->weightName(index); }

private:
    std::shared_ptr<const GraphSet> graphs_;
    std::map<int, Output> legalParts_; ///< Of the examples that have illegal labels.
    Output none_;
};

} // namespace

std::shared_ptr<const OutputSet> makeLabellingSet(std::shared_ptr<const GraphSet> graphs) {
    return std::make_shared<LabellingSet>(std::move(graphs));
}

} // namespace tightrope
