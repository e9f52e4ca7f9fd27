// Projects a polytope onto two axes without listing its vertices: each edge of the outline so far
// is pushed outwards by maximising along its normal, until none moves.
#include <tightrope/inference/explore/projection.h>

#include <tightrope/core/error.h>
#include <tightrope/inference/exact/exact_solver.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// In units where each axis spans about 1; a little above the solvers' own tolerance.
constexpr double outlineTolerance = 1e-5;

void addAgreement(const Coordinates& coordinates, std::vector<double>& weights) {
    for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
        int shared = coordinates.maxStates();
        int stride = 0;
        for (const int variable : coordinates.scope(scope)) {
            shared = std::min(shared, coordinates.states(variable));
            stride = stride * coordinates.states(variable) + 1;
        }
        for (int state = 0; state < shared; ++state) {
            weights[coordinates.scopeOffset(scope) + state * stride] =
                1.0 / coordinates.scopeCount();
        }
    }
}

std::vector<double> axisWeights(const Problem& problem, const ProjectionAxis& axis) {
    using enum ProjectionAxis::Kind;
    const Coordinates& coordinates = *problem.coordinates;
    std::vector<double> weights(coordinates.size(), 0.0);
    if (axis.kind == Agreement) {
        addAgreement(coordinates, weights);
    } else if (axis.kind == Marginal) {
        if (axis.variable < 0 || axis.variable >= coordinates.variableCount() || axis.state < 0 ||
            axis.state >= coordinates.states(axis.variable)) {
            throw Error("an axis names a state that the model does not have");
        }
        weights[coordinates.variableOffset(axis.variable) + axis.state] = 1;
    } else if (axis.kind == MeanState) {
        for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
            for (int state = 0; state < coordinates.states(variable); ++state) {
                weights[coordinates.variableOffset(variable) + state] =
                    static_cast<double>(state) / coordinates.variableCount();
            }
        }
    } else {
        for (int entry = 0; entry < coordinates.size(); ++entry) {
            const bool wanted = (entry < coordinates.variableEntries()) == (axis.kind == OwnScores);
            weights[entry] =
                wanted && problem.scores[entry] != forbidden ? problem.scores[entry] : 0;
        }
    }
    return weights;
}

class OutlineTracer {
public:
    /// A best point of the polytope under the given scores, or nothing.
    using Maximiser = std::function<Marginals(const Problem&)>;

    OutlineTracer(const Problem& problem, const ProjectionAxis& x, const ProjectionAxis& y)
        : problem_(problem), x_(axisWeights(problem, x)), y_(axisWeights(problem, y)),
          unit_{unitOf(x_), unitOf(y_)} {}

    Outline trace(const Maximiser& maximise) const {
        Outline outline;
        for (const Point direction : {Point{1, 0}, Point{0, 1}, Point{-1, 0}, Point{0, -1}}) {
            auto vertex = extreme(maximise, direction);
            if (!vertex) {
                return {};
            }
            if (outline.empty() || (!coincide(vertex->at, outline.back().at) &&
                                    !coincide(vertex->at, outline[0].at))) {
                outline.push_back(*std::move(vertex));
            }
        }
        for (std::size_t edge = 0; outline.size() > 1 && edge < outline.size();) {
            const Point from = outline[edge].at;
            const Point to = outline[(edge + 1) % outline.size()].at;
            auto vertex = extreme(maximise, normal(from, to));
            if (!vertex) {
                return {};
            }
            if (heightAbove(from, to, vertex->at) > outlineTolerance) {
                outline.insert(outline.begin() + edge + 1, *std::move(vertex));
            } else {
                ++edge;
            }
        }
        dropFlatCorners(outline);
        return outline;
    }

    bool coincide(Point first, Point second) const {
        return std::hypot((first.x - second.x) / unit_.x, (first.y - second.y) / unit_.y) <=
               outlineTolerance;
    }

private:
    static double unitOf(std::span<const double> weights) {
        const double norm =
            std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
        return norm > 0 ? norm : 1;
    }

    Point normal(Point from, Point to) const {
        const Point along{(to.x - from.x) / unit_.x, (to.y - from.y) / unit_.y};
        const double length = std::max(std::hypot(along.x, along.y), 1e-300);
        return {along.y / length, -along.x / length};
    }

    double heightAbove(Point from, Point to, Point point) const {
        const Point out = normal(from, to);
        return out.x * (point.x - from.x) / unit_.x + out.y * (point.y - from.y) / unit_.y;
    }

    std::optional<ProjectedVertex> extreme(const Maximiser& maximise, Point direction) const {
        Problem tilted{problem_.coordinates, problem_.scores,
                       problem_.constant == forbidden ? forbidden : 0};
        for (std::size_t entry = 0; entry < x_.size(); ++entry) {
            if (tilted.scores[entry] != forbidden) {
                tilted.scores[entry] =
                    direction.x * x_[entry] / unit_.x + direction.y * y_[entry] / unit_.y;
            }
        }
        const Marginals point = maximise(tilted);
        if (point.empty()) {
            return std::nullopt;
        }
        return ProjectedVertex{
            .at = {std::inner_product(x_.begin(), x_.end(), point.begin(), 0.0),
                   std::inner_product(y_.begin(), y_.end(), point.begin(), 0.0)},
            .marginals = {point.begin(), point.begin() + problem_.coordinates->variableEntries()}};
    }

    /// Under ties a solver may answer with a point in the middle of an edge.
    void dropFlatCorners(Outline& outline) const {
        for (std::size_t at = 0; outline.size() > 2 && at < outline.size();) {
            const Point before = outline[(at + outline.size() - 1) % outline.size()].at;
            const Point here = outline[at].at;
            const Point after = outline[(at + 1) % outline.size()].at;
            const bool between =
                (here.x - before.x) * (after.x - here.x) / (unit_.x * unit_.x) +
                    (here.y - before.y) * (after.y - here.y) / (unit_.y * unit_.y) >=
                0;
            if (between && heightAbove(before, after, here) <= outlineTolerance / 10) {
                outline.erase(outline.begin() + at);
            } else {
                ++at;
            }
        }
    }

    const Problem& problem_;
    std::vector<double> x_;
    std::vector<double> y_;
    Point unit_;
};

} // namespace

std::optional<Projection> projectPolytopes(const Problem& problem,
                                           std::span<const Cluster> clusters,
                                           const ProjectionAxis& x, const ProjectionAxis& y,
                                           const RunControl& control) {
    const OutlineTracer tracer(problem, x, y);
    const RunControl quiet = control.nested();
    bool stopped = false;
    Projection projection;
    projection.marginal = tracer.trace([&](const Problem& tilted) {
        const ExactResult best = solveExact(tilted, {}, quiet);
        stopped = stopped || best.status == Status::Stopped || control.shouldStop();
        return stopped || !best.hasAssignment() ? Marginals()
                                                : indicators(*tilted.coordinates, best.assignment);
    });
    for (ProjectedVertex& vertex : projection.marginal) {
        vertex.integral = true;
    }
    const auto traceRelaxation = [&](std::span<const Cluster> tightening) {
        const auto solver = makeRelaxedSolver(problem.coordinates,
                                              {.clusters = {tightening.begin(), tightening.end()}});
        WarmStart warm;
        Outline outline = tracer.trace([&](const Problem& tilted) {
            RelaxedResult best = solver->solve(tilted, quiet, {.warm = &warm});
            stopped = stopped || best.status == Status::Stopped || control.shouldStop();
            return stopped || !best.hasPoint() ? Marginals() : std::move(best.marginals);
        });
        for (ProjectedVertex& vertex : outline) {
            for (const ProjectedVertex& corner : projection.marginal) {
                vertex = tracer.coincide(vertex.at, corner.at) ? corner : vertex;
            }
        }
        return outline;
    };
    projection.local = traceRelaxation({});
    if (!clusters.empty()) {
        projection.tightened = traceRelaxation(clusters);
    }
    return stopped ? std::nullopt : std::optional(std::move(projection));
}

const ProjectedVertex* furthestVertex(const Outline& outline, Point direction) {
    const auto reach = [direction](const ProjectedVertex& vertex) {
        const Point terms{direction.x * vertex.at.x, direction.y * vertex.at.y};
        const double favour = vertex.integral ? 1e-9 * (std::abs(terms.x) + std::abs(terms.y)) : 0;
        return terms.x + terms.y + favour;
    };
    return outline.empty() ? nullptr : &*std::ranges::max_element(outline, {}, reach);
}

} // namespace tightrope
