#include "ui/pages/model/panels/polytope_panel.h"

#include "ui/support/controls.h"
#include "ui/support/numbers.h"

#include <algorithm>
#include <cmath>

namespace tightrope::ui {
namespace {

constexpr int mostProjectedVariables = 120;
constexpr int projectionSeconds = 20;

ProjectionAxis chosenAxis(const QComboBox& box) {
    const QVariantList parts = box.currentData().toList();
    return {static_cast<ProjectionAxis::Kind>(parts[0].toInt()), parts[1].toInt(),
            parts[2].toInt()};
}

} // namespace

PolytopePanel::PolytopePanel(ModelSession& session)
    : Panel(session),
      axes_{choiceBox(Tr::tr("Direction across")), choiceBox(Tr::tr("Direction up"))} {
    QFormLayout* form = arrangeBeside(view_);
    form->addRow(Tr::tr("Across"), axes_[0]);
    form->addRow(Tr::tr("Up"), axes_[1]);
    for (QComboBox* box : axes_) {
        connect(box, &QComboBox::activated, this, [this, box] {
            box->setProperty("chosen", box->currentData());
            invalidate();
        });
    }
    connect(&session_, &ModelSession::problemChanged, this, &PolytopePanel::invalidate);
    connect(view_, &PolytopeView::objectiveMoved, this, [this] {
        describeOptima();
        if (const ProjectedVertex* best = view_->relaxedOptimum()) {
            session_.setPreview(
                Shading{.caption = Tr::tr("Polytope · the relaxed optimum under the arrow"),
                        .marginals = best->marginals});
        }
    });
}

void PolytopePanel::listAxes() {
    using enum ProjectionAxis::Kind;
    const FactorGraph& graph = session_.graph();
    for (QComboBox* box : axes_) {
        const QVariant before = box->property("chosen");
        box->clear();
        const auto offer = [box](const QString& text, ProjectionAxis axis) {
            box->addItem(text,
                         QVariantList{static_cast<int>(axis.kind), axis.variable, axis.state});
        };
        offer(Tr::tr("Own scores"), {OwnScores});
        offer(Tr::tr("Couplings"), {JointScores});
        offer(Tr::tr("Mean state"), {MeanState});
        offer(Tr::tr("Agreement"), {Agreement});
        for (int variable = 0; variable < std::min(graph.variableCount(), mostProjectedVariables);
             ++variable) {
            for (int state = 0; state < std::min(graph.states(variable), 8); ++state) {
                offer(toQt("μ(" + graph.variableName(variable) + " = " +
                           graph.stateName(variable, state) + ')'),
                      {Marginal, variable, state});
            }
        }
        // A direction along which nothing scores would flatten the picture.
        const int usual = box == axes_[0] ? (anyScoreIn(graph, unaryFactors(graph)) ? 0 : 2)
                          : anyScoreIn(graph, jointFactors(graph)) ? 1
                                                                   : std::min(5, box->count() - 1);
        box->setCurrentIndex(box->findData(before) >= 0 ? box->findData(before) : usual);
    }
}

std::optional<Point> PolytopePanel::ownObjective() const {
    using enum ProjectionAxis::Kind;
    const FactorGraph& graph = session_.graph();
    const std::array kinds{chosenAxis(*axes_[0]).kind, chosenAxis(*axes_[1]).kind};
    const auto weight = [](auto kind) {
        return kind == OwnScores || kind == JointScores ? 1.0 : 0.0;
    };
    const auto covers = [&](auto kind, const std::vector<int>& factors) {
        return std::ranges::count(kinds, kind) == 1 || !anyScoreIn(graph, factors);
    };
    return covers(OwnScores, unaryFactors(graph)) && covers(JointScores, jointFactors(graph)) &&
                   weight(kinds[0]) + weight(kinds[1]) > 0
               ? std::optional(Point{weight(kinds[0]), weight(kinds[1])})
               : std::nullopt;
}

void PolytopePanel::refresh() {
    job_.cancel();
    session_.setPreview({});
    listAxes();
    setNote({});
    const int count = session_.graph().variableCount();
    if (count == 0 || count > mostProjectedVariables) {
        view_->setProjection(
            {},
            Tr::tr("The polytopes are drawn for models of 1 to %1 variables. Extract a part of a "
                   "larger one to see its own.")
                .arg(mostProjectedVariables));
        return;
    }
    view_->setProjection({}, Tr::tr("Tracing the outlines…"));
    own_ = ownObjective();
    view_->setObjective(own_.value_or(Point{1, 1}));
    view_->setAxisTitles(axes_[0]->currentText(), axes_[1]->currentText());
    job_.start(
        Tr::tr("Tracing the polytopes"),
        [model = session_.model(), x = chosenAxis(*axes_[0]),
         y = chosenAxis(*axes_[1])](const JobContext& job) {
            const ShiftedProblem shifted = withoutOffset(compile(*model.graph));
            return std::pair(projectPolytopes(shifted.problem, model.clusters, x, y,
                                              job.control.within(projectionSeconds)),
                             shifted.offset + shifted.problem.constant);
        },
        [this](std::pair<std::optional<Projection>, double> traced) {
            auto& [projection, constant] = traced;
            constant_ = constant;
            if (!projection || projection->local.empty()) {
                view_->setProjection(
                    {},
                    projection
                        ? Tr::tr("Nothing is allowed, so both polytopes are empty.")
                        : Tr::tr(
                              "Stopped before the outlines were complete. Try a smaller model."));
            } else {
                view_->setProjection(std::move(projection));
                describeOptima();
            }
        });
}

void PolytopePanel::describeOptima() {
    const Point weights = view_->objective();
    const bool isOwn = own_ == weights;
    const auto reach = [&](const ProjectedVertex* vertex) {
        return vertex == nullptr ? Tr::tr("none")
                                 : formatScore(weights.x * vertex->at.x + weights.y * vertex->at.y +
                                               (isOwn ? constant_ : 0));
    };
    const ProjectedVertex* relaxed = view_->relaxedOptimum();
    const QString objective =
        isOwn ? Tr::tr("The arrow is the model's own objective.")
              : Tr::tr("Another objective than the model's: %1 × across %2 %3 × up")
                    .arg(weights.x, 0, 'f', 2)
                    .arg(weights.y < 0 ? "−" : "+")
                    .arg(std::abs(weights.y), 0, 'f', 2);
    setNote(Tr::tr("%1\nRelaxed optimum: %2%3\nExact optimum: %4\n"
                   "Drag in the picture to turn the objective.")
                .arg(objective, reach(relaxed),
                     relaxed == nullptr || relaxed->integral ? "" : Tr::tr(", fractional"),
                     reach(view_->exactOptimum())));
}

} // namespace tightrope::ui
