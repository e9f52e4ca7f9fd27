#pragma once

#include "ui/shell/workspace.h"
#include "ui/training/run_focus.h"

class QLabel;
class QPushButton;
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
    /// By its title, such as "Compare".
    void showTab(const QString& title);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addTabs();
    void follow();
    void refresh();

    Workspace& workspace_;
    ItemId run_;
    RunFocus focus_;
    QLabel* name_;
    QLabel* state_;
    Notice* verdict_;
    Notice* problem_;
    QTabWidget* tabs_;
    RunLauncher* launcher_ = nullptr;
    bool launcherHasData_ = false;
};

} // namespace tightrope::ui
