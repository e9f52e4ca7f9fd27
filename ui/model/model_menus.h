#pragma once

#include "ui/model/model_session.h"

class QTabWidget;
class QToolBar;

namespace tightrope::ui {

class AnswerViews;
class SelectionInspector;
class WhyPanel;

/// The actions of a model's page, in its menus, its tool bar and its canvas's context menu.
class ModelMenus : public QObject {
public:
    struct Parts {
        ModelSession& session;
        AnswerViews& views;
        SelectionInspector& inspector;
        QTabWidget& panels;
        WhyPanel& why;
    };

    ModelMenus(Parts parts, QWidget* page);

    QToolBar* toolBar() const { return toolBar_; }
    QList<QAction*> editActions() const;
    QList<QMenu*> menus() const { return {model_, view_}; }

    void explain();
    void tighten();
    void reveal(int variable);

private:
    enum class Needs { Nothing, Anything, Variables };

    /// Its shortcut works only on the canvas, so that typing elsewhere is safe.
    QAction* canvasAction(QMenu* menu, const QString& text, const QKeySequence& shortcut,
                          Needs needs, const std::function<void()>& run);
    void fillEditMenu();
    void fillModelMenu();
    void fillFactorMenu();
    void fillViewMenu();
    void addLayoutMenu();
    void addFindBox();
    void arrange(const std::function<Layout(const FactorGraph&, const RunControl&)>& layOut);
    void selectFractional();
    void showContextMenu(QPoint globalPosition);

    Parts parts_;
    ModelSession& session_;
    QWidget* page_;
    QMenu* edit_;
    QMenu* model_;
    QMenu* view_;
    QMenu* factors_;
    QToolBar* toolBar_;
    QList<QAction*> building_; ///< Those that add to the graph.
    JobRunner layoutJob_;
};

} // namespace tightrope::ui
