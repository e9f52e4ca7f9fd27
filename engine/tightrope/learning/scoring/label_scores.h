#pragma once

#include <tightrope/learning/figures.h>
#include <tightrope/structured/label_scheme.h>

#include <functional>

namespace tightrope {

struct MappedData;

/// One label, or one type of entity. Each example counts as often as its weight says.
struct LabelScore {
    std::string name;
    /// In multi-label data a label is positive when it is on.
    double truePositives = 0;
    double falsePositives = 0;
    double falseNegatives = 0;

    double support() const { return truePositives + falseNegatives; }
    double mistakes() const { return falsePositives + falseNegatives; }
    /// Nothing where the denominator is 0.
    std::optional<double> precision() const;
    std::optional<double> recall() const;
    std::optional<double> f1() const;
};

/// Answers set against the labels that are known.
struct LabelScores {
    /// Those of the scheme, and then any that training never saw.
    std::vector<LabelScore> labels;
    /// By type, if the labels are BIO tags. Sentences with unknown tags are left out.
    std::vector<LabelScore> entities;
    /// Those of the scheme. Labels that training never saw share a last class.
    std::vector<std::string> classes;
    /// By the true class and the given one. What never happened is absent.
    std::map<std::pair<int, int>, double> confusion;
    /// The error, the accuracy, F1 and the like. Empty if no label is known.
    std::map<FigureId, double> figures;

    double confused(int truth, int given) const;
    /// `subject` is a Split or a Reference. Figures that are there already stay.
    void addTo(Figures& named, auto subject) const {
        for (const auto& [id, value] : figures) {
            named.emplace(FigureKey(subject, id).name(), value);
        }
    }
};

/// `answerOf` gives an example's states, or none to leave it out. The task must have a relaxation.
LabelScores scoreAnswers(const MappedData& data, const LabelScheme& scheme,
                         const std::function<std::vector<int>(int example)>& answerOf);

} // namespace tightrope
