#include "ui/pages/model/model_page.h"

#include "ui/pages/model/answer_views.h"
#include "ui/pages/model/model_menus.h"
#include "ui/pages/model/model_summary.h"
#include "ui/pages/model/panels/best_panel.h"
#include "ui/pages/model/panels/islands_panel.h"
#include "ui/pages/model/panels/polytope_panel.h"
#include "ui/pages/model/panels/replay_panel.h"
#include "ui/pages/model/panels/rounding_panel.h"
#include "ui/pages/model/panels/solvers_panel.h"
#include "ui/pages/model/panels/sweep_panel.h"
#include "ui/pages/model/panels/variables_panel.h"
#include "ui/pages/model/panels/why_panel.h"
#include "ui/pages/model/score_ladder.h"
#include "ui/pages/model/selection_inspector.h"
#include "ui/pages/model/verdict_bar.h"
#include "ui/support/labels.h"
#include "ui/support/layouts.h"

#include <QStackedWidget>
#include <QTabBar>

namespace tightrope::ui {

ModelPage::ModelPage(Workspace& workspace, ItemId model)
    : session_(workspace, model), views_(new AnswerViews(session_)),
      inspector_(new SelectionInspector(session_)) {
    auto* variables = new VariablesPanel(session_);
    auto* why = new WhyPanel(session_);
    panels_->setAccessibleName(Tr::tr("Panels"));
    panels_->tabBar()->setAccessibleName(Tr::tr("Panels"));
    panels_->setDocumentMode(true);
    const PanelList panels{{ActionId::VariablesPanel, variables},
                           {ActionId::WhyPanel, why},
                           {ActionId::ReplayPanel, new ReplayPanel(session_)},
                           {ActionId::RoundingPanel, new RoundingPanel(session_)},
                           {ActionId::SweepPanel, new SweepPanel(session_)},
                           {ActionId::PolytopePanel, new PolytopePanel(session_)},
                           {ActionId::BestPanel, new BestPanel(session_)},
                           {ActionId::SolversPanel, new SolversPanel(session_)},
                           {ActionId::IslandsPanel, new IslandsPanel(session_)}};
    for (const auto& [action, panel] : panels) {
        panels_->addTab(panel, actionText(action));
    }
    menus_ = new ModelMenus({session_, *views_, *inspector_, *panels_, *why}, panels, this);

    auto* verdict = new VerdictBar(session_);
    connect(verdict, &VerdictBar::whyRequested, menus_, &ModelMenus::explain);
    connect(verdict, &VerdictBar::tightenRequested, menus_, &ModelMenus::tighten);
    connect(variables, &VariablesPanel::variableChosen, menus_, &ModelMenus::reveal);
    QWidget* stage = widgetOf(down({menus_->toolBar(), {views_, 1}, verdict}));
    stage->layout()->setSpacing(0);

    docks_->setWindowFlags(Qt::Widget);
    docks_->setCentralWidget(stage);
    docks_->setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    docks_->addDock(Tr::tr("Panels"), panels_, Qt::BottomDockWidgetArea, 230);
    docks_->addDock(Tr::tr("Inspector"), makeInspector(), Qt::RightDockWidgetArea, 260);
    docks_->addDockActions(*menus_->menus().last());
    setLayout(inset(down({docks_})));
    setFirstFocus(views_);
}

ModelPage::~ModelPage() {
    // They refer to the session, which as a member would go first.
    delete menus_;
    delete docks_;
}

QWidget* ModelPage::makeInspector() {
    auto* stack = new QStackedWidget;
    stack->addWidget(new ModelSummary(session_));
    stack->addWidget(inspector_);
    connect(&session_, &ModelSession::selectionChanged, stack,
            [this, stack] { stack->setCurrentIndex(session_.selection().empty() ? 0 : 1); });
    QWidget* side = widgetOf(
        down({{stack, 1}, Gap{4}, headingLabel(Tr::tr("Scores")), new ScoreLadder(session_)}),
        {6, 8, 10, 6});
    return side;
}

std::optional<Exportable> ModelPage::exportable() const {
    return views_->exportable();
}

QList<QAction*> ModelPage::editActions() const {
    return menus_->editActions();
}

QList<QMenu*> ModelPage::menus() const {
    return menus_->menus();
}

void ModelPage::refresh() {
    session_.setActive(true);
}

void ModelPage::suspend() {
    session_.setActive(false);
    invalidate();
}

} // namespace tightrope::ui
