#include <tightrope/learning/lone_mistakes.h>

namespace tightrope {

void addLoneMistakes(const Problem& problem, std::span<const int> truth, const Loss& loss,
                     RelaxedResult& answer) {
    const Coordinates& shape = *problem.coordinates;
    Assignment changed(truth.begin(), truth.end());
    for (int variable = 0; variable < shape.variableCount(); ++variable) {
        const auto forEntriesOf = [&](int state, auto use) {
            changed[variable] = state;
            use(shape.variableOffset(variable) + state);
            for (const int scope : shape.scopesOf(variable)) {
                use(shape.entry(scope, changed));
            }
            changed[variable] = truth[variable];
        };
        double hinge = 0;
        int worst = truth[variable];
        for (int state = 0; state < shape.states(variable); ++state) {
            if (const double excess = loss.excess(variable, state); excess > 0) {
                double violation = loss.ofMistakes(1);
                forEntriesOf(state, [&](int entry) { violation += problem.scores[entry]; });
                forEntriesOf(truth[variable],
                             [&](int entry) { violation -= problem.scores[entry]; });
                worst = excess * violation > hinge ? state : worst;
                hinge = std::max(hinge, excess * violation);
            }
        }
        answer.value += hinge;
        answer.upperBound += hinge;
        if (hinge > 0 && !answer.marginals.empty()) {
            const double excess = loss.excess(variable, worst);
            forEntriesOf(worst, [&](int entry) { answer.marginals[entry] += excess; });
            forEntriesOf(truth[variable], [&](int entry) { answer.marginals[entry] -= excess; });
        }
    }
}

} // namespace tightrope
