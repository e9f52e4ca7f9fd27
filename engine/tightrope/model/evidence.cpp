#include <tightrope/model/evidence.h>

#include <tightrope/core/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {

std::pair<int, int> findVariableState(const FactorGraph& graph, std::string_view text) {
    if (text.find('=') == std::string_view::npos) {
        throw Error(fmt::format("'{}' should have the form VAR=STATE", text));
    }
    std::optional<int> named;
    // Either name may itself hold an equals sign, as in a state called ">=5".
    for (std::size_t split = text.find('='); split != std::string_view::npos;
         split = text.find('=', split + 1)) {
        if (const auto variable = graph.findVariable(text.substr(0, split))) {
            named = variable;
            if (const auto state = graph.findState(*variable, text.substr(split + 1))) {
                return {*variable, *state};
            }
        }
    }
    if (!named) {
        throw Error(fmt::format("'{}' names no variable: the model has {}, counted from 0", text,
                                graph.variableCount()));
    }
    constexpr int mostListed = 12;
    std::vector<std::string> states(std::min(graph.states(*named), mostListed));
    for (int state = 0; state < std::ssize(states); ++state) {
        states[state] = graph.stateName(*named, state);
    }
    throw Error(fmt::format("'{}' names no state of {}, which has {}{}", text,
                            graph.variableName(*named), fmt::join(states, ", "),
                            graph.states(*named) > mostListed ? " and more" : ""));
}

} // namespace tightrope
