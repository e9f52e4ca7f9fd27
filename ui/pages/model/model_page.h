#pragma once

#include "ui/pages/model/model_session.h"
#include "ui/support/docking_window.h"

#include <QTabWidget>

namespace tightrope::ui {

class AnswerViews;
class ModelMenus;
class SelectionInspector;

/// A model's page: the canvas and the verdict, the panels below them, and the inspector.
class ModelPage : public Page {
    Q_OBJECT
public:
    ModelPage(Workspace& workspace, ItemId model);
    ~ModelPage() override;

    ModelSession& session() { return session_; }
    std::optional<Exportable> exportable() const override;
    QList<QAction*> editActions() const override;
    QList<QMenu*> menus() const override;

private:
    void refresh() override;
    void suspend() override;
    QWidget* makeInspector();

    ModelSession session_;
    AnswerViews* views_;
    SelectionInspector* inspector_;
    QTabWidget* panels_ = new QTabWidget;
    ModelMenus* menus_ = nullptr;
    DockingWindow* docks_ = new DockingWindow("modelDocks");
};

} // namespace tightrope::ui
