#include "ui/pages/model/model_page.h"

#include "ui/pages/model/answer_views.h"
#include "ui/pages/model/model_menus.h"
#include "ui/pages/model/model_summary.h"
#include "ui/pages/model/panels/panel_tabs.h"
#include "ui/pages/model/questions/change_tracker.h"
#include "ui/pages/model/score_ladder.h"
#include "ui/pages/model/selection_inspector.h"
#include "ui/pages/model/trust_session.h"
#include "ui/pages/model/verdict_bar.h"
#include "ui/support/labels.h"
#include "ui/support/layouts.h"

#include <QStackedWidget>

#include <set>

namespace tightrope::ui {

ModelPage::ModelPage(Workspace& workspace, ItemId model)
    : session_(workspace, model), trust_(std::make_unique<TrustSession>(session_)),
      views_(new AnswerViews(session_, *trust_)), inspector_(new SelectionInspector(session_)),
      panels_(new PanelTabs(session_)), verdict_(new VerdictBar(session_, *trust_)),
      menus_(new ModelMenus({session_, *views_, *inspector_, *panels_, *trust_}, this)) {
    connect(verdict_, &VerdictBar::whyRequested, menus_, &ModelMenus::explain);
    connect(verdict_, &VerdictBar::tightenRequested, menus_, &ModelMenus::tighten);
    QWidget* stage = widgetOf(down({menus_->toolBar(), {views_, 1}, verdict_}));
    stage->layout()->setSpacing(0);

    docks_->setWindowFlags(Qt::Widget);
    docks_->setCentralWidget(stage);
    docks_->setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    panels_->foldInto(*docks_->addDock(Tr::tr("Panels"), panels_, Qt::BottomDockWidgetArea, 230));
    docks_->addDock(Tr::tr("Inspector"), makeInspector(), Qt::RightDockWidgetArea, 320);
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

QList<QWidget*> ModelPage::presented() const {
    return {views_, verdict_};
}

QVariantMap ModelPage::view() const {
    constexpr std::size_t mostRemembered = 1000;
    QVariantMap view;
    if (const std::optional<Viewport> viewport = views_->chosenViewport()) {
        view = {{"centre", viewport->centre}, {"scale", viewport->scale}};
    }
    const auto& [variables, factors] = session_.selection();
    if (variables.size() + factors.size() <= mostRemembered) {
        view["variables"] = QVariantList(variables.begin(), variables.end());
        view["factors"] = QVariantList(factors.begin(), factors.end());
    }
    return view;
}

void ModelPage::restoreView(const QVariantMap& view) {
    const auto existing = [&view](const char* key, int count) {
        std::set<int> items;
        for (const QVariant& item : view.value(key).toList()) {
            items.insert(item.toInt());
        }
        return std::vector(items.lower_bound(0), items.lower_bound(count));
    };
    session_.select({existing("variables", session_.graph().variableCount()),
                     existing("factors", session_.graph().factorCount())});
    if (const double scale = view.value("scale").toDouble(); scale > 0) {
        views_->chooseViewport({view.value("centre").toPointF(), scale});
    }
}

bool ModelPage::holdsWork() const {
    return session_.isSolving() || panels_->holdsWork() || trust_->holdsWork() ||
           session_.changes().isPinned();
}

} // namespace tightrope::ui
