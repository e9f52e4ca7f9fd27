#pragma once

#include "ui/pages/model/model_session.h"
#include "ui/views/charts/plot.h"

namespace tightrope::ui {

/// Follows the relaxed bound down as a model is tightened.
class BoundHistory : public QObject {
    Q_OBJECT
public:
    explicit BoundHistory(ModelSession& session);

    /// The rounds that lead to this many clusters, as bounds on the problem withoutOffset().
    void addRounds(std::size_t clusters, std::span<const double> bounds);
    /// Without series until there are two steps.
    Plot plot() const;

signals:
    void changed();

private:
    struct Step {
        std::size_t clusters;
        double bound;
    };
    struct Levels {
        double offset = 0;
        double bound = 0;
        std::optional<double> exact;
    };

    void measure();
    void note(const Answer& answer, const Levels& levels);

    ModelSession& session_;
    std::shared_ptr<const FactorGraph> graph_; ///< The version that the steps are of.
    std::vector<Step> steps_;
    Levels levels_;
    JobRunner job_;
};

} // namespace tightrope::ui
