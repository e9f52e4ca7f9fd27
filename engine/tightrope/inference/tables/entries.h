#pragma once

#include <span>

namespace tightrope {

/// Calls visit(entry), in increasing order, for each entry of a table over `variables` in which
/// every variable takes a state that allowed(variable, state) accepts.
template <class Allowed, class Visit>
void forEachEntry(std::span<const int> variables, std::span<const int> stateCounts,
                  const Allowed& allowed, const Visit& visit, int prefix = 0) {
    const int variable = variables[0];
    const int states = stateCounts[variable];
    for (int state = 0; state < states; ++state) {
        if (!allowed(variable, state)) {
            continue;
        }
        if (variables.size() == 1) {
            visit(prefix * states + state);
        } else {
            forEachEntry(variables.subspan(1), stateCounts, allowed, visit,
                         prefix * states + state);
        }
    }
}

/// How far apart two entries of such a table lie if they differ by one state of `variable`.
inline int strideOf(int variable, std::span<const int> variables,
                    std::span<const int> stateCounts) {
    int stride = 1;
    for (auto later = variables.rbegin(); *later != variable; ++later) {
        stride *= stateCounts[*later];
    }
    return stride;
}

/// Calls visit(variable, state) for the states that make up an entry.
template <class Visit>
void forEachState(int entry, std::span<const int> variables, std::span<const int> stateCounts,
                  const Visit& visit) {
    for (; !variables.empty(); variables = variables.first(variables.size() - 1)) {
        const int states = stateCounts[variables.back()];
        visit(variables.back(), entry % states);
        entry /= states;
    }
}

} // namespace tightrope
