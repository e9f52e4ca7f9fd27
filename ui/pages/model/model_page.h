#pragma once

#include "ui/pages/model/model_session.h"
#include "ui/support/docking_window.h"

namespace tightrope::ui {

class AnswerViews;
class ModelMenus;
class PanelTabs;
class SelectionInspector;
class TrustSession;
class VerdictBar;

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
    QList<QWidget*> presented() const override;
    bool holdsWork() const override;
    /// The zoom, the centre and the selection, in a form that the preferences can keep.
    QVariantMap view() const;
    /// Leaves out whatever the model no longer has.
    void restoreView(const QVariantMap& view);

private:
    QWidget* makeInspector();

    ModelSession session_;
    std::unique_ptr<TrustSession> trust_;
    AnswerViews* views_;
    SelectionInspector* inspector_;
    PanelTabs* panels_;
    VerdictBar* verdict_;
    ModelMenus* menus_;
    DockingWindow* docks_ = new DockingWindow("modelDocks");
};

} // namespace tightrope::ui
