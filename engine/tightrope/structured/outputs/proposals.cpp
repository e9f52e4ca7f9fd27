#include <tightrope/structured/outputs/proposals.h>

#include <tightrope/structured/outputs/families.h>

namespace tightrope {

std::vector<Output> drawProposals(const OutputSpace& space, int count, Random& random,
                                  const RunControl& control) {
    std::vector<Output> proposals;
    do {
        space.climb(proposals.emplace_back(space.sample(random)), nullptr, control);
    } while (std::ssize(proposals) < count && !control.shouldStop());
    return proposals;
}

const Output& bestProposal(const OutputSpace& space, const std::vector<Output>& proposals) {
    const Output* best = &proposals.front();
    double highest = forbidden;
    for (const Output& proposal : proposals) {
        const double score = space.score(proposal);
        if (score > highest || (score == highest && precedes(proposal, *best))) {
            highest = score;
            best = &proposal;
        }
    }
    return *best;
}

Violation worstProposal(const OutputSpace& space, const Output& truth,
                        const std::vector<Output>& proposals, const OutputObjective& objective) {
    const double trueScore = space.score(truth);
    Violation worst{truth, 0, -forbidden};
    for (const Output& proposal : proposals) {
        const double parts =
            objective.loss == OutputLoss::Product ? space.partDistance(proposal) : 0;
        const double hinge =
            objective.hinge(space.distortion(proposal), parts, trueScore - space.score(proposal));
        if (hinge > worst.hinge ||
            (hinge > 0 && hinge == worst.hinge && precedes(proposal, worst.output))) {
            worst.output = proposal;
            worst.hinge = hinge;
        }
    }
    return worst;
}

} // namespace tightrope
