#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/run/run_focus.h"
#include "ui/support/labels.h"
#include "ui/support/notice.h"

#include <QTabWidget>

namespace tightrope::ui {

class RunLauncher;

/// One run: its state and verdict, and tabs that look into the chosen checkpoint.
class RunPage : public Page {
    Q_OBJECT
public:
    RunPage(Workspace& workspace, ItemId run);
    ~RunPage() override;

    std::optional<Exportable> exportable() const override;
    bool holdsWork() const override;
    QList<QWidget*> presented() const override;
    QList<QMenu*> menus() const override { return {view_}; }
    /// Does nothing if this kind of run has no such tab.
    void showTab(RunTab tab);

private:
    void addTabs();
    void refresh() override;
    void suspend() override;
    void followRun();
    void showState();

    Workspace& workspace_;
    ItemId run_;
    RunFocus focus_;
    QLabel* name_ = wrappingLabel(1.25);
    QLabel* state_ = wrappingLabel();
    QLabel* advice_ = wrappingLabel(1);
    Notice* verdict_ = new Notice(Notice::Tone::Plain);
    Notice* problem_ = new Notice(Notice::Tone::Problem);
    Notice* warnings_ = new Notice(Notice::Tone::Warning);
    QTabWidget* tabs_ = new QTabWidget;
    std::map<RunTab, QWidget*> panels_;
    QMenu* view_ = nullptr;
    RunLauncher* launcher_ = nullptr;
    bool launcherHasData_ = false;
};

} // namespace tightrope::ui
