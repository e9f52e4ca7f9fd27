#pragma once

#include "ui/views/charts/picture.h"

#include <tightrope/model/factor_graph.h>

namespace tightrope::ui {

struct TaggedWord {
    QString word;
    QString truth; ///< Empty if it is not known.
    QString predicted;
    double weight = 1; ///< The predicted tag's marginal.

    bool isWrong() const { return !truth.isEmpty() && truth != predicted; }
};

/// From a sequence's model, whose variables are named by their number and their word. Without an
/// `answer`, each word gets its heaviest tag.
std::vector<TaggedWord> taggedWords(const FactorGraph& graph, std::span<const int> truth,
                                    std::span<const double> marginals,
                                    std::span<const int> answer = {});

/// The words in lines, as in a book, each over its true and its predicted tag.
Picture::Drawing sentenceDrawing(std::vector<TaggedWord> words);

} // namespace tightrope::ui
