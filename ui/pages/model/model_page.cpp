#include "ui/pages/model/model_page.h"

#include "ui/pages/model/answer_views.h"
#include "ui/pages/model/model_menus.h"
#include "ui/pages/model/model_summary.h"
#include "ui/pages/model/panels/best_panel.h"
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
#include "ui/support/preferences.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QToolBar>

namespace tightrope::ui {

ModelPage::ModelPage(Workspace& workspace, ItemId model)
    : session_(workspace, model), views_(new AnswerViews(session_)),
      inspector_(new SelectionInspector(session_)), panels_(new QTabWidget),
      rows_(new QSplitter(Qt::Vertical)), columns_(new QSplitter) {
    auto* variables = new VariablesPanel(session_);
    auto* why = new WhyPanel(session_);
    panels_->setAccessibleName("Panels");
    panels_->tabBar()->setAccessibleName("Panels");
    panels_->setDocumentMode(true);
    const PanelList panels{{ActionId::VariablesPanel, variables},
                           {ActionId::WhyPanel, why},
                           {ActionId::ReplayPanel, new ReplayPanel(session_)},
                           {ActionId::RoundingPanel, new RoundingPanel(session_)},
                           {ActionId::SweepPanel, new SweepPanel(session_)},
                           {ActionId::PolytopePanel, new PolytopePanel(session_)},
                           {ActionId::BestPanel, new BestPanel(session_)},
                           {ActionId::SolversPanel, new SolversPanel(session_)}};
    for (const auto& [action, panel] : panels) {
        panels_->addTab(panel, actionText(action));
    }
    menus_ = new ModelMenus({session_, *views_, *inspector_, *panels_, *why}, panels, this);

    auto* verdict = new VerdictBar(session_);
    connect(verdict, &VerdictBar::whyRequested, menus_, &ModelMenus::explain);
    connect(verdict, &VerdictBar::tightenRequested, menus_, &ModelMenus::tighten);
    connect(variables, &VariablesPanel::variableChosen, menus_, &ModelMenus::reveal);
    auto* stage = new QWidget;
    auto* column = new QVBoxLayout(stage);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(menus_->toolBar());
    column->addWidget(views_, 1);
    column->addWidget(verdict);

    rows_->addWidget(stage);
    rows_->addWidget(panels_);
    columns_->addWidget(rows_);
    columns_->addWidget(makeInspector());
    for (QSplitter* splitter : {rows_, columns_}) {
        splitter->setCollapsible(0, false);
        splitter->setStretchFactor(0, 3);
    }
    rows_->setStretchFactor(1, 1);
    rows_->setSizes({440, 230});
    columns_->setSizes({840, 260});
    for (const auto& [key, splitter] :
         {std::pair("modelRows", rows_), std::pair("modelColumns", columns_)}) {
        splitter->restoreState(preferences().value(key).toByteArray());
        connect(splitter, &QSplitter::splitterMoved, this, [key = key, splitter = splitter] {
            preferences().setValue(key, splitter->saveState());
        });
    }
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins({});
    frame->addWidget(columns_);
    setFirstFocus(views_);
}

ModelPage::~ModelPage() {
    // They refer to the session, which as a member would go first.
    delete menus_;
    delete columns_;
}

QWidget* ModelPage::makeInspector() {
    auto* stack = new QStackedWidget;
    stack->addWidget(new ModelSummary(session_));
    stack->addWidget(inspector_);
    connect(&session_, &ModelSession::selectionChanged, stack,
            [this, stack] { stack->setCurrentIndex(session_.selection().empty() ? 0 : 1); });
    auto* side = new QWidget;
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins(6, 8, 10, 6);
    column->addWidget(stack, 1);
    column->addSpacing(4);
    column->addWidget(headingLabel("Scores"));
    column->addWidget(new ScoreLadder(session_));
    return side;
}

std::optional<Figure> ModelPage::figure() const {
    return views_->figure();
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
