#include "ui/pages/model/panels/panel_tabs.h"

#include "ui/pages/model/panels/best_panel.h"
#include "ui/pages/model/panels/formulas_panel.h"
#include "ui/pages/model/panels/islands_panel.h"
#include "ui/pages/model/panels/polytope_panel.h"
#include "ui/pages/model/panels/replay_panel.h"
#include "ui/pages/model/panels/rounding_panel.h"
#include "ui/pages/model/panels/rules_panel.h"
#include "ui/pages/model/panels/solvers_panel.h"
#include "ui/pages/model/panels/sweep_panel.h"
#include "ui/pages/model/panels/variables_panel.h"
#include "ui/pages/model/panels/why_panel.h"
#include "ui/pages/model/questions/likely_panel.h"
#include "ui/pages/model/questions/what_if_panel.h"
#include "ui/pages/model/questions/why_not_panel.h"
#include "ui/support/layouts.h"

#include <QStackedWidget>
#include <QTabBar>

namespace tightrope::ui {

namespace {

struct PanelEntry {
    ActionId id;
    Panel* (*make)(ModelSession&);
};

template <class Made>
Panel* makePanel(ModelSession& session) {
    return new Made(session);
}

constexpr auto panelEntries = std::to_array<PanelEntry>({
    {ActionId::VariablesPanel, makePanel<VariablesPanel>},
    {ActionId::RulesPanel, makePanel<RulesPanel>},
    {ActionId::WhyPanel, makePanel<WhyPanel>},
    {ActionId::WhatIfPanel, makePanel<WhatIfPanel>},
    {ActionId::WhyNotPanel, makePanel<WhyNotPanel>},
    {ActionId::HowLikelyPanel, makePanel<LikelyPanel>},
    {ActionId::IslandsPanel, makePanel<IslandsPanel>},
    {ActionId::RoundingPanel, makePanel<RoundingPanel>},
    {ActionId::BestPanel, makePanel<BestPanel>},
    {ActionId::SweepPanel, makePanel<SweepPanel>},
    {ActionId::PolytopePanel, makePanel<PolytopePanel>},
    {ActionId::FormulasPanel, makePanel<FormulasPanel>},
    {ActionId::ReplayPanel, makePanel<ReplayPanel>},
    {ActionId::SolversPanel, makePanel<SolversPanel>},
});

} // namespace

PanelTabs::PanelTabs(ModelSession& session) : session_(session) {
    setAccessibleName(Tr::tr("Panels"));
    tabBar()->setAccessibleName(Tr::tr("Panels"));
    setDocumentMode(true);
    for (const PanelEntry& entry : panelEntries) {
        addTab(widgetOf(down({})), actionText(entry.id));
    }
    fold_->setAutoRaise(true);
    fold_->setAccessibleName(Tr::tr("Fold or unfold the panels"));
    fold_->setObjectName(fold_->accessibleName());
    fold_->setToolTip(fold_->accessibleName());
    setCornerWidget(fold_);
    connect(fold_, &QToolButton::clicked, this, [this] { setFolded(!folded_); });
    for (const auto chosen : {&QTabWidget::currentChanged, &QTabWidget::tabBarClicked}) {
        connect(this, chosen, this, [this] { setFolded(false); });
    }
    connect(&session_, &ModelSession::whyNotRequested, this, [this](int variable, int state) {
        static_cast<WhyNotPanel*>(showPanel(ActionId::WhyNotPanel))->explain(variable, state);
    });
}

void PanelTabs::foldInto(QDockWidget& dock) {
    dock_ = &dock;
    setFolded(true);
    // Anywhere but under the canvas, folding would give the picture nothing.
    connect(dock_, &QDockWidget::dockLocationChanged, this, [this](Qt::DockWidgetArea area) {
        setFolded(folded_ && area == Qt::BottomDockWidgetArea);
    });
    connect(dock_, &QDockWidget::topLevelChanged, this,
            [this](bool floating) { setFolded(folded_ && !floating); });
}

void PanelTabs::setFolded(bool folded) {
    constexpr int linesUnfolded = 15;
    if (!folded) {
        panelAt(currentIndex());
    }
    if (std::exchange(folded_, folded) == folded) {
        return;
    }
    const int bar = tabBar()->sizeHint().height();
    findChild<QStackedWidget*>({}, Qt::FindDirectChildrenOnly)->setHidden(folded);
    setMaximumHeight(folded ? bar : QWIDGETSIZE_MAX);
    setMinimumHeight(folded ? bar : linesUnfolded * fontMetrics().lineSpacing());
    fold_->setArrowType(folded ? Qt::UpArrow : Qt::DownArrow);
    // The dock's own title is taller than the tabs.
    const std::unique_ptr<QWidget> blank(dock_->titleBarWidget());
    dock_->setTitleBarWidget(folded ? widgetOf(down({})) : nullptr);
}

std::vector<ActionId> PanelTabs::actionIds() {
    std::vector<ActionId> ids(panelEntries.size());
    std::ranges::transform(panelEntries, ids.begin(), &PanelEntry::id);
    return ids;
}

QWidget* PanelTabs::panelAt(int index) {
    Panel*& panel = made_[index];
    if (panel == nullptr) {
        panel = panelEntries[index].make(session_);
        widget(index)->layout()->addWidget(panel);
        panel->show();
    }
    return panel;
}

QWidget* PanelTabs::showPanel(ActionId id) {
    setCurrentIndex(static_cast<int>(std::ranges::find(panelEntries, id, &PanelEntry::id) -
                                     panelEntries.begin()));
    setFolded(false);
    dock_->show();
    return panelAt(currentIndex());
}

WhyPanel& PanelTabs::showWhy() {
    return *static_cast<WhyPanel*>(showPanel(ActionId::WhyPanel));
}

RulesPanel& PanelTabs::showRules() {
    return *static_cast<RulesPanel*>(showPanel(ActionId::RulesPanel));
}

bool PanelTabs::holdsWork() const {
    return std::ranges::any_of(made_, [](const auto& each) { return each.second->holdsWork(); });
}

} // namespace tightrope::ui
