#include "ui/pages/model/panels/bound_history.h"

#include "ui/pages/model/panels/panel.h"
#include "ui/support/translation.h"

#include <cmath>

namespace tightrope::ui {

BoundHistory::BoundHistory(ModelSession& session) : session_(session) {
    connect(&session_, &ModelSession::answerChanged, this, &BoundHistory::measure);
    measure();
}

void BoundHistory::measure() {
    const SharedAnswer answer = session_.currentAnswer();
    if (!answer || answer->marginals().empty()) {
        return;
    }
    job_.start(
        {},
        [answer](const JobContext&) {
            const auto [problem, offset] = withoutOffset(*answer->problem);
            const RelaxedResult& relaxed = *answer->analysis.relaxed;
            return Levels{offset,
                          relaxed.status == Status::Optimal ? problem.value(relaxed.marginals)
                                                            : relaxed.upperBound - offset,
                          answer->exactIsProven() ? std::optional(problem.score(answer->exact()))
                                                  : std::nullopt};
        },
        [this, answer](const Levels& levels) { note(*answer, levels); });
}

void BoundHistory::note(const Answer& answer, const Levels& levels) {
    levels_ = levels;
    const std::size_t clusters = answer.analysis.clusters.size();
    if (std::exchange(graph_, answer.graph) != answer.graph) {
        steps_.clear();
    }
    std::erase_if(steps_, [clusters](const Step& step) { return step.clusters > clusters; });
    if (steps_.empty() && answer.analysis.untightenedValue && levels.offset == 0) {
        steps_.push_back({0, *answer.analysis.untightenedValue});
    }
    if (steps_.empty() || steps_.back().clusters < clusters) {
        steps_.push_back({clusters, levels.bound});
    }
    emit changed();
}

void BoundHistory::addRounds(std::size_t clusters, std::span<const double> bounds) {
    for (const double bound : bounds) {
        steps_.push_back({clusters, bound});
    }
}

Plot BoundHistory::plot() const {
    Plot plot{.x = {.title = Tr::tr("Tightening step"), .from = 0, .whole = true},
              .y = scoreAxis(levels_.offset)};
    if (graph_ != session_.model().graph || steps_.size() < 2) {
        return plot;
    }
    Series bound{
        .name = Tr::tr("Relaxed bound"), .kind = Series::Kind::MarkedLine, .style = 5, .dashes = 0};
    // A difference within the solvers' tolerance is no step.
    const auto near = [](double first, double second) {
        return std::abs(first - second) <= relaxedTolerance * std::max(1.0, std::abs(first));
    };
    for (const Step& step : steps_) {
        const double last = bound.y.empty() ? step.bound : bound.y.back();
        bound.add(static_cast<double>(bound.x.size()),
                  levels_.exact && near(*levels_.exact, step.bound) ? *levels_.exact
                  : near(last, step.bound)                          ? last
                                                                    : step.bound);
    }
    plot.series = {bound};
    if (levels_.exact) {
        plot.references = {{Tr::tr("exact"), *levels_.exact}};
    }
    return plot;
}

} // namespace tightrope::ui
