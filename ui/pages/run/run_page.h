#pragma once

#include "ui/pages/common/workspace.h"
#include "ui/pages/run/run_focus.h"

class QLabel;
class QTabWidget;

namespace tightrope::ui {

class Notice;
class RunLauncher;

/// One run: its state and verdict, and tabs that look into the chosen checkpoint.
class RunPage : public Page {
    Q_OBJECT
public:
    RunPage(Workspace& workspace, ItemId run);
    ~RunPage() override;

    std::optional<Figure> figure() const override;
    bool holdsWork() const override;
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
    QLabel* name_;
    QLabel* state_;
    Notice* verdict_;
    Notice* problem_;
    Notice* warnings_;
    QTabWidget* tabs_;
    std::map<RunTab, QWidget*> panels_;
    RunLauncher* launcher_ = nullptr;
    bool launcherHasData_ = false;
};

} // namespace tightrope::ui
