#pragma once

#include "ui/pages/model/model_session.h"

#include <QToolBar>

namespace tightrope::ui {

class AnswerViews;
class SelectionInspector;
class PanelTabs;
class TrustSession;

/// The actions of a model's page, in its menus, its tool bar and its canvas's context menu.
class ModelMenus : public QObject {
public:
    struct Parts {
        ModelSession& session;
        AnswerViews& views;
        SelectionInspector& inspector;
        PanelTabs& panels;
        TrustSession& trust;
    };

    ModelMenus(Parts parts, QWidget* page);

    QToolBar* toolBar() const { return toolBar_; }
    QList<QAction*> editActions() const;
    QList<QMenu*> menus() const { return {model_, ask_, view_}; }

    void explain();
    void tighten();

private:
    enum class Needs { Nothing, Anything, Variables };

    /// Lets the canvas hear the action's shortcut, and enables it while the selection suits it.
    QAction* onCanvas(QAction* action, Needs needs);
    QAction* canvasAction(QMenu* menu, ActionId id, Needs needs, std::function<void()> run);
    void fillEditMenu();
    void fillModelMenu();
    void fillAskMenu();
    void fillFactorMenu();
    /// Lists the selected variables' states, each of which adds the rule for that state.
    void offerStates(QMenu& menu, RuleChoice rule);
    void fillViewMenu();
    void addPanelAction(QMenu& menu, ActionId id);
    void addProofActions();
    void addLayoutMenu();
    void addFindBox();
    void arrange(const std::function<Layout(const FactorGraph&, const RunControl&)>& layOut);
    void trainOnGraph();
    void selectFractional();
    void showContextMenu(QPoint globalPosition);

    Parts parts_;
    ModelSession& session_;
    QWidget* page_;
    QMenu* edit_;
    QMenu* model_;
    QMenu* ask_;
    QMenu* view_;
    QMenu* factors_;
    QToolBar* toolBar_ = new QToolBar;
    QList<QAction*> building_; ///< Those that add to the graph.
    JobRunner layoutJob_;
};

} // namespace tightrope::ui
