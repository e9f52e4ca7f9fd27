#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace tightrope {

/// What the variables of a model and their states mean to the user. Predictions, scores by label
/// and the confusion table are all made from it, whatever the task.
struct LabelScheme {
    struct State {
        std::string name;
        int label = -1;     ///< The index in `labels` that this state asserts; -1 for "off".
        int classIndex = 0; ///< Its index in `classes`.
    };
    struct Variable {
        std::string name; ///< Empty if it is an item of a sequence or a node of a graph.
        std::vector<State> states;
    };

    std::vector<std::string> labels;  ///< What an answer can assert, such as the tags.
    std::vector<std::string> classes; ///< The rows and columns of the confusion table.
    /// One for each variable, or one that stands for them all. Empty if outputs are not labellings.
    std::vector<Variable> variables;

    const Variable& variable(std::size_t index) const {
        return variables[std::min(index, variables.size() - 1)];
    }

    /// -1 if the state asserts none, or is negative because it is unknown.
    int labelOf(std::size_t index, int state) const {
        return state < 0 ? -1 : variable(index).states[state].label;
    }

    /// The labels that a labelling asserts, in the order of its variables.
    std::vector<std::string> labelsOf(std::span<const int> labelling) const {
        std::vector<std::string> asserted;
        for (std::size_t index = 0; index < labelling.size(); ++index) {
            if (const int label = labelOf(index, labelling[index]); label >= 0) {
                asserted.push_back(labels[label]);
            }
        }
        return asserted;
    }
};

} // namespace tightrope
