#pragma once

#include "ui/pages/model/model_session.h"

#include <QDockWidget>
#include <QTabWidget>
#include <QToolButton>

namespace tightrope::ui {

class Panel;
class RulesPanel;
class WhyPanel;

/// The panels under the canvas. Each is made when it is first shown, which keeps opening quick.
class PanelTabs : public QTabWidget {
public:
    explicit PanelTabs(ModelSession& session);

    /// The action that shows each panel, in the order of the tabs.
    static std::vector<ActionId> actionIds();
    /// Only the tabs show, until one is chosen. Call it once, before anything else.
    void foldInto(QDockWidget& dock);
    /// Also brings back the dock, if it was closed.
    QWidget* showPanel(ActionId id);
    WhyPanel& showWhy();
    RulesPanel& showRules();
    bool holdsWork() const;

private:
    QWidget* panelAt(int index);
    void setFolded(bool folded);

    ModelSession& session_;
    std::map<int, Panel*> made_;
    QToolButton* fold_ = new QToolButton;
    QDockWidget* dock_ = nullptr;
    bool folded_ = false;
};

} // namespace tightrope::ui
