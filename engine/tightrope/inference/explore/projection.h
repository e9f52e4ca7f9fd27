#pragma once

#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/model/point.h>

namespace tightrope {

/// A linear function of the marginals, to serve as one axis of a picture.
struct ProjectionAxis {
    enum class Kind {
        OwnScores,   ///< The score from the factors over one variable.
        JointScores, ///< The score from the factors over several.
        MeanState,   ///< The variables' mean state number; for binary ones, the share at 1.
        Agreement,   ///< The share of scopes whose variables all take the same state.
        Marginal,    ///< One state's marginal.
    };

    Kind kind = Kind::OwnScores;
    int variable = 0;
    int state = 0;
};

struct ProjectedVertex {
    Point at;
    bool integral = false; ///< Whether an assignment lands on the same spot.
    Marginals marginals;   ///< Of the variables, at a point of the polytope that lands here.
};

/// The corners of a convex polygon, anticlockwise. It may be a segment, a point or empty.
using Outline = std::vector<ProjectedVertex>;

struct Projection {
    Outline marginal;                 ///< The hull of the allowed assignments.
    Outline local;                    ///< The relaxation, which contains it.
    std::optional<Outline> tightened; ///< The relaxation under the clusters, if there are any.
};

/// Finds each outline by maximising along the normals of its edges until none moves. Returns
/// nothing if stopped, since part of an outline would mislead.
std::optional<Projection> projectPolytopes(const Problem& problem,
                                           std::span<const Cluster> clusters,
                                           const ProjectionAxis& x, const ProjectionAxis& y,
                                           const RunControl& control = {});

/// The vertex furthest along a direction, an integral one if there is a tie; null if there is none.
const ProjectedVertex* furthestVertex(const Outline& outline, Point direction);

} // namespace tightrope
