#include "ui/pages/model/questions/comparison_view.h"

#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/inference/tightening/tightening.h>

#include <QAbstractItemView>

namespace tightrope::ui {
namespace {

enum CasePlace { EarlierCase, PresentCase, LooseCase, TightenedCase, FirstScenario };

} // namespace

ComparisonView::ComparisonView(ModelSession& session) : session_(session) {
    aspect_->addItems({Tr::tr("best states"), Tr::tr("marginals"), Tr::tr("probabilities")});
    aspect_->setToolTip(
        Tr::tr("Compare the best assignments, the relaxed marginals or the probabilities"));
    sideBySide_->setToolTip(Tr::tr("Show the two in place of the canvas"));
    sentence_->setObjectName("comparison");
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    for (QComboBox* box : {cases_[0], cases_[1], aspect_}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(4);
        connect(box, &QComboBox::activated, this, &ComparisonView::invalidate);
    }
    setLayout(inset(down({across({{cases_[0], 1}, plainLabel("→"), {cases_[1], 1}, {aspect_, 1}}),
                          across({{sentence_, 1}, sideBySide_}),
                          {table_, 1}})));
    layout()->setSpacing(3);

    connect(sideBySide_, &QCheckBox::clicked, this, &ComparisonView::showSides);
    connect(table_, &ResultTable::rowChosen, this, [this](int row) {
        const Side second = sideAt(cases_[1]->currentIndex()).value_or(Side());
        const auto& graph = second.solved.answer ? second.solved.answer->graph : second.model.graph;
        if (graph->variableCount() == session_.graph().variableCount()) {
            session_.select({{variables_[row]}, {}});
        }
    });
    connect(table_, &ResultTable::rowActivated, &session_, &ModelSession::revealRequested);
    connect(&session_, &ModelSession::selectionChanged, this, &ComparisonView::findSelection);
    connect(&job_, &JobRunner::failed, this, [this](const QString& cause) {
        present({.sentence = Tr::tr("Not possible: %1").arg(cause)});
    });
    connect(&session_.changes(), &ChangeTracker::changed, this, &ComparisonView::invalidate);
    for (const auto changed : {&ModelSession::sceneChanged, &ModelSession::problemChanged,
                               &ModelSession::casesChanged}) {
        connect(&session_, changed, this, [this] {
            solved_.clear();
            invalidate();
        });
    }
    connect(&session_, &ModelSession::decorationChanged, this, [this] {
        if (isVisible() && !sides_.empty()) {
            sideBySide_->setChecked(!session_.sideBySide().empty());
        }
    });
}

void ComparisonView::showEvent(QShowEvent* event) {
    LiveWidget::showEvent(event);
    showSides();
}

void ComparisonView::suspend() {
    session_.setSideBySide({});
}

void ComparisonView::offerCases() {
    QStringList names{session_.changes().isPinned() ? Tr::tr("Baseline") : Tr::tr("Before"),
                      Tr::tr("Now"), Tr::tr("Untightened"), Tr::tr("Tightened")};
    for (const Scenario& scenario : session_.model().scenarios) {
        names << toQt(scenario.name);
    }
    for (const int side : {0, 1}) {
        QComboBox& box = *cases_[side];
        int place = box.count() == 0 ? side : box.currentIndex();
        if (place >= FirstScenario && box.count() != names.size()) {
            place = static_cast<int>(names.indexOf(box.currentText(), FirstScenario));
        }
        box.clear();
        box.addItems(names);
        box.setCurrentIndex(place < 0 ? side : place);
        box.view()->setMinimumWidth(box.view()->sizeHintForColumn(0) + 2 * fontMetrics().height());
    }
}

std::optional<ComparisonView::Side> ComparisonView::sideAt(int place) const {
    const ChangeTracker& changes = session_.changes();
    Side side{.model = session_.model(), .wantsTightening = place == TightenedCase};
    if (place >= FirstScenario) {
        side.model = withScenario(side.model, side.model.scenarios.at(place - FirstScenario));
    } else if (place == LooseCase) {
        side.model.clusters.clear();
    }
    if (const auto known = solved_.find(place); known != solved_.end()) {
        side.solved = known->second;
    } else if (!side.wantsTightening && side.model.posesSameProblem(session_.model())) {
        const std::optional<Case>& own =
            place == EarlierCase ? changes.earlier() : changes.latest();
        if (!own) {
            return std::nullopt;
        }
        side.solved = *own;
    } else {
        side.solved.scene = session_.scene();
    }
    side.solved.name = cases_[0]->itemText(place);
    return side;
}

Case ComparisonView::solve(Side side, const RunControl& control) {
    ProjectModel& model = side.model;
    if (side.solved.answer) {
        return side.solved;
    }
    if (side.wantsTightening) {
        model.clusters =
            tightenFully(withoutOffset(compile(*model.graph)).problem, {.clusters = model.clusters},
                         control.within(model.solvers.seconds))
                .clusters;
    }
    side.solved.answer = solveModel(model, control.within(model.solvers.seconds));
    if (const GraphScene& scene = *side.solved.scene;
        scene.sharedGraph() != model.graph && scene.graph().variableCount() > 0) {
        side.solved.scene =
            std::make_shared<const GraphScene>(model.graph, scene.layout(), scene.form());
    }
    return side.solved;
}

void ComparisonView::refresh() {
    job_.cancel();
    offerCases();
    const std::array places{cases_[0]->currentIndex(), cases_[1]->currentIndex()};
    if (session_.graph().variableCount() == 0 ||
        (std::ranges::count(places, EarlierCase) > 0 && !session_.changes().earlier())) {
        present({.table = {.title = Tr::tr("Differences"),
                           .hint = Tr::tr("Clamp or edit something, and what changes is listed "
                                          "here. Or choose two cases above.")}});
        return;
    }
    sentence_->setText(Tr::tr("Comparing…"));
    table_->setEnabled(false);
    for (PicturedAnswer& side : sides_) {
        side.shading.stale = true;
    }
    showSides();
    const std::optional<Side> first = sideAt(places[0]);
    const std::optional<Side> second = sideAt(places[1]);
    if (!first || !second) {
        return;
    }
    job_.start(
        Tr::tr("Comparing"),
        [first, second,
         aspect = static_cast<Aspect>(aspect_->currentIndex())](const JobContext& job) {
            const std::array cases{solve(*first, job.control), solve(*second, job.control)};
            const SolverChoice& solvers = first->model.solvers;
            Comparison comparison = compareCases(cases[0], cases[1], aspect, solvers.seed,
                                                 job.control.within(solvers.seconds));
            return std::tuple(cases, std::move(comparison), job.control.stop.stop_requested());
        },
        [this, places](auto found) {
            auto& [cases, comparison, wasStopped] = found;
            for (const int side : {0, 1}) {
                if (places[side] > PresentCase && !wasStopped) {
                    solved_[places[side]] = cases[side];
                }
            }
            if (wasStopped) {
                comparison.sentence.prepend(Tr::tr("Stopped early. "));
            }
            present(std::move(comparison));
        });
}

void ComparisonView::present(Comparison comparison) {
    sentence_->setText(comparison.sentence);
    variables_ = std::move(comparison.variables);
    table_->setEnabled(true);
    table_->setResults(std::move(comparison.table));
    sides_ = std::move(comparison.sides);
    sideBySide_->setEnabled(!sides_.empty());
    showSides();
}

void ComparisonView::findSelection() {
    const std::vector<int>& selected = session_.selection().variables;
    const auto row = std::ranges::find_if(
        variables_, [&](int each) { return std::ranges::binary_search(selected, each); });
    const std::optional<int> chosen = table_->chosenRow();
    if (row != variables_.end() && (!chosen || variables_[*chosen] != *row)) {
        const QSignalBlocker quiet(table_);
        table_->chooseRow(static_cast<int>(row - variables_.begin()));
        table_->scrollTo(table_->currentIndex(), QAbstractItemView::PositionAtTop);
    }
}

void ComparisonView::showSides() {
    if (isVisible()) {
        session_.setSideBySide(sideBySide_->isChecked() ? sides_ : std::vector<PicturedAnswer>());
    }
}

} // namespace tightrope::ui
