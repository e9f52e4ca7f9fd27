#pragma once

#include <tightrope/structured/label_scheme.h>

#include <optional>

namespace tightrope {

class GraphSet;

/// What it costs to give one answer where another is true. Each is the name of a state, such as
/// "on" or "B-person"; or that of one variable's, such as "amazed=on"; or empty for any.
struct CostRule {
    static constexpr double mostCost = 1e6;
    static constexpr int mostRules = 2500;

    std::string truth;
    std::string answer;
    double cost = 1;
};

/// The option `costs`, parsed. A mistake that it says nothing of costs 1.
struct CostChoice {
    /// Whether mistakes cost more where the truth is rarer, so that every state weighs the same.
    bool balanced = false;
    /// One that names both states outranks the others, and then a later one an earlier.
    std::vector<CostRule> rules;

    bool isUniform() const { return !balanced && rules.empty(); }
};

/// Takes "uniform", "balanced", and rules as "O>*:0.2;B-person>O:3".
std::optional<CostChoice> parseCosts(std::string_view text);
/// Rules in that form, with "%2C" and the like for what would confuse it or a list of values.
std::string costsText(std::span<const CostRule> rules);

/// What each mistake costs at each variable of one model.
class Costs {
public:
    /// Throws Error if a rule names a state that the scheme lacks.
    Costs(std::span<const CostRule> rules, const LabelScheme& scheme);
    /// As scikit-learn's balanced weights: with k states that occur among n known labels, missing
    /// one that occurs c times costs n / (k c). Each example counts as its weight says.
    static Costs balanced(const GraphSet& train, std::span<const double> exampleWeights,
                          const LabelScheme& scheme);

    /// Whether they weight the hinge, as class weights do in an SVM. Otherwise they are its
    /// margins.
    bool areClassWeights = false;

    double of(int variable, int truth, int state) const;
    /// Of the dearest mistake about this truth.
    double most(int variable, int truth) const;

private:
    /// Sparse, because a label may have 30,000 values.
    struct Row {
        double usual = 1;
        std::vector<std::pair<int, double>> exceptions; ///< Each of another wrong state.
    };

    const Row& rowOf(int variable, int truth) const {
        return rows_[std::min<std::size_t>(variable, rows_.size() - 1)][truth];
    }

    std::vector<std::vector<Row>> rows_; ///< As LabelScheme::variables, and then by true state.
};

} // namespace tightrope
