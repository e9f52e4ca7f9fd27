#include <tightrope/learning/scoring/label_scores.h>

#include <tightrope/learning/measuring.h>
#include <tightrope/learning/scoring/entities.h>
#include <tightrope/learning/tasks/task.h>

#include <cmath>

namespace tightrope {
namespace {

std::optional<double> ratio(double part, double whole) {
    return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

LabelScore pooled(std::span<const LabelScore> scores) {
    LabelScore sum;
    for (const LabelScore& score : scores) {
        sum.truePositives += score.truePositives;
        sum.falsePositives += score.falsePositives;
        sum.falseNegatives += score.falseNegatives;
    }
    return sum;
}

using ScoresByName = std::map<std::string_view, LabelScore>;

void appendScores(const ScoresByName& named, std::vector<LabelScore>& scores) {
    for (const auto& [name, score] : named) {
        scores.emplace_back(score).name = name;
    }
}

class Tally {
public:
    Tally(const MappedData& data, const LabelScheme& scheme)
        : data_(*data.data), graphs_(data.graphs()), scheme_(scheme),
          own_(graphs_.unseenLabelCount() > 0 ? labelSchemeOf(data_) : LabelScheme()),
          placeInModel_(matchLabels(own_.labels, scheme.labels)),
          countsEntities_(data_.traits().isSequence() && areEntityTags(scheme.labels)),
          scores_{.classes = scheme.classes}, rightByClass_(scheme.classes.size()),
          everKnown_(scheme.variables.size()) {
        for (const std::string& name : scheme.labels) {
            scores_.labels.push_back({name});
        }
    }

    void add(int example, std::span<const int> answer) {
        const std::optional<double> error = labelError(graphs_, example, answer);
        if (!error) {
            return;
        }
        const double weight = data_.examples[example].weight;
        const int known = knownLabelCount(graphs_, example);
        examples_ += weight;
        whollyRight_ += *error == 0 ? weight : 0;
        errors_ += weight * *error;
        known_ += weight * known;
        wrong_ += weight * std::round(*error * known);
        const Assignment& truth = graphs_.labels(example);
        for (int variable = 0; variable < std::ssize(truth); ++variable) {
            if (truth[variable] != unknownLabel) {
                everKnown_[std::min<std::size_t>(variable, everKnown_.size() - 1)] = true;
                addVariable(scheme_.variable(variable), truth[variable], answer[variable], weight);
            }
        }
        if (graphs_.unseenLabels(example).on > 0 || std::ranges::count(truth, unseenLabel) > 0) {
            addUnseenLabels(data_.examples[example]);
        }
        if (countsEntities_ && std::ranges::count(truth, unknownLabel) == 0) {
            addEntities(data_.examples[example], answer);
        }
    }

    LabelScores finish() && {
        appendScores(unseen_, scores_.labels);
        appendScores(entities_, scores_.entities);
        for (int index = 0; index < std::ssize(rightByClass_); ++index) {
            if (rightByClass_[index] > 0) {
                scores_.confusion[{index, index}] = rightByClass_[index];
            }
        }
        if (scores_.confusion.lower_bound({unseenClass(), 0}) != scores_.confusion.end()) {
            scores_.classes.emplace_back("(unseen)");
        }
        if (examples_ > 0) {
            addFigures();
        }
        return std::move(scores_);
    }

private:
    int unseenClass() const { return static_cast<int>(scheme_.classes.size()); }

    void addVariable(const LabelScheme::Variable& variable, int truth, int answer, double weight) {
        const LabelScheme::State& given = variable.states[answer];
        if (given.label >= 0) {
            LabelScore& score = scores_.labels[given.label];
            (answer == truth ? score.truePositives : score.falsePositives) += weight;
        }
        if (answer == truth) {
            rightByClass_[given.classIndex] += weight;
        } else if (truth == unseenLabel) {
            scores_.confusion[{unseenClass(), given.classIndex}] += weight;
        } else {
            const LabelScheme::State& right = variable.states[truth];
            scores_.confusion[{right.classIndex, given.classIndex}] += weight;
            if (right.label >= 0) {
                scores_.labels[right.label].falseNegatives += weight;
            }
        }
    }

    /// The model has no state for them, so their names come from the data.
    void addUnseenLabels(const Example& example) {
        for (std::size_t at = 0; at < example.labels.size(); ++at) {
            const int label = own_.labelOf(at, example.labels[at]);
            if (label >= 0 && placeInModel_[label] == unseenLabel) {
                unseen_[own_.labels[label]].falseNegatives += example.weight;
            }
        }
    }

    void addEntities(const Example& example, std::span<const int> answer) {
        std::vector<std::string_view> trueTags;
        std::vector<std::string_view> givenTags;
        for (std::size_t item = 0; item < answer.size(); ++item) {
            trueTags.emplace_back(data_.labelNames[example.labels[item]]);
            givenTags.emplace_back(scheme_.labels[answer[item]]);
        }
        const std::vector<Entity> truth = entitiesIn(trueTags);
        const std::vector<Entity> given = entitiesIn(givenTags);
        for (const Entity& entity : truth) {
            LabelScore& score = entities_[entity.type];
            (std::ranges::binary_search(given, entity) ? score.truePositives
                                                       : score.falseNegatives) += example.weight;
        }
        for (const Entity& entity : given) {
            if (!std::ranges::binary_search(truth, entity)) {
                entities_[entity.type].falsePositives += example.weight;
            }
        }
    }

    /// As in scikit-learn, an on-or-off label counts even if it is never on, and a class only if it
    /// occurs.
    double macroF1() const {
        std::vector<bool> onOrOff(scores_.labels.size());
        for (std::size_t index = 0; index < everKnown_.size(); ++index) {
            const LabelScheme::Variable& variable = scheme_.variables[index];
            if (variable.states.front().label < 0 && everKnown_[index]) {
                onOrOff[variable.states.back().label] = true;
            }
        }
        double sum = 0;
        int count = 0;
        for (std::size_t label = 0; label < onOrOff.size(); ++label) {
            const std::optional<double> f1 = scores_.labels[label].f1();
            sum += f1.value_or(0);
            count += f1 || onOrOff[label] ? 1 : 0;
        }
        return sum / std::max(count, 1);
    }

    void addFigures() {
        using enum FigureId;
        const LabelScore all = pooled(scores_.labels);
        scores_.figures = {{Hamming, errors_ / examples_},
                           {Accuracy, 1 - wrong_ / known_},
                           {SubsetAccuracy, whollyRight_ / examples_},
                           {MicroF1, all.f1().value_or(0)},
                           {MacroF1, macroF1()},
                           {Precision, all.precision().value_or(0)},
                           {Recall, all.recall().value_or(0)}};
        if (countsEntities_) {
            const LabelScore found = pooled(scores_.entities);
            scores_.figures.insert({{EntityF1, found.f1().value_or(0)},
                                    {EntityPrecision, found.precision().value_or(0)},
                                    {EntityRecall, found.recall().value_or(0)}});
        }
    }

    const Dataset& data_;
    const GraphSet& graphs_;
    const LabelScheme& scheme_;
    const LabelScheme own_;               ///< The data's, if it has labels that the model lacks.
    const std::vector<int> placeInModel_; ///< For each of its labels.
    const bool countsEntities_;

    LabelScores scores_;
    std::vector<double> rightByClass_; ///< The diagonal, which is too busy for a map.
    std::vector<bool> everKnown_;      ///< For each of the scheme's variables.
    ScoresByName unseen_;
    ScoresByName entities_;
    double examples_ = 0;
    double whollyRight_ = 0;
    double errors_ = 0;
    double known_ = 0;
    double wrong_ = 0;
};

} // namespace

std::optional<double> LabelScore::precision() const {
    return ratio(truePositives, truePositives + falsePositives);
}

std::optional<double> LabelScore::recall() const {
    return ratio(truePositives, support());
}

std::optional<double> LabelScore::f1() const {
    return ratio(2 * truePositives, 2 * truePositives + mistakes());
}

double LabelScores::confused(int truth, int given) const {
    const auto found = confusion.find({truth, given});
    return found == confusion.end() ? 0 : found->second;
}

LabelScores scoreAnswers(const MappedData& data, const LabelScheme& scheme,
                         const std::function<std::vector<int>(int example)>& answerOf) {
    Tally tally(data, scheme);
    for (int example = 0; example < data.size(); ++example) {
        if (const Assignment answer = answerOf(example); !answer.empty()) {
            tally.add(example, answer);
        }
    }
    return std::move(tally).finish();
}

} // namespace tightrope
