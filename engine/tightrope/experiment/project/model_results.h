#pragma once

#include <tightrope/experiment/project/project.h>
#include <tightrope/inference/explore/scale_sweep.h>

/// What was computed for a model, in the form in which `ProjectModel::results` keeps it. Each
/// result carries a digest of the graph, the tightening and the solvers' options that it is for.
/// Reading gives nothing if those have changed, or if the result does not fit them.
namespace tightrope {

struct SavedAnswer {
    static constexpr const char* name = "answer";

    Analysis analysis; ///< Comes back without the times of its stages.
    bool tied = false;

    /// `problem` is the model's. The scores of the assignments and the marginals are checked
    /// against it; the bounds cannot be. Where the relaxation was solved through a surrogate, which
    /// is not kept, that part is done again.
    static std::optional<SavedAnswer> in(const ProjectModel& model, const Problem& problem,
                                         const RunControl& control = {});
    std::string encodeFor(const ProjectModel& model) const;
};

struct SavedSweep {
    static constexpr const char* name = "sweep";

    std::vector<ScaleAxis> axes;
    std::vector<ScalePoint> points;

    static std::optional<SavedSweep> in(const ProjectModel& model);
    std::string encodeFor(const ProjectModel& model) const;
};

struct SavedBest {
    static constexpr const char* name = "best";

    int wanted = 0;
    BestAssignments best;

    static std::optional<SavedBest> in(const ProjectModel& model, const Problem& problem);
    std::string encodeFor(const ProjectModel& model) const;
};

} // namespace tightrope
