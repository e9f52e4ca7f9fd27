#pragma once

#include "ui/document/session.h"
#include "ui/pages/common/live_widget.h"
#include "ui/support/actions.h"
#include "ui/views/exportable.h"

class QMenu;

namespace tightrope::ui {

/// The pages that belong to no item of the project.
enum class Tool { BoundCalculator, SlidesTable, Survey };

enum class RunTab {
    Curves,
    Bounds,
    Scores,
    Examples,
    Errors,
    Outputs,
    Proposals,
    Perturbation,
    ProposalCount,
    Tuning,
    Weights,
    Compare,
    Predict
};

/// What the centre of the window shows for one item or tool. A page is made when it is shown, and
/// closed once several others have been shown since. It is also closed just before its item is
/// removed, so it may assume that the item exists.
class Page : public LiveWidget {
    Q_OBJECT
public:
    /// Whether closing the page now would lose a result or stop work that the user asked for.
    virtual bool holdsWork() const { return false; }

    /// What File > Export View writes.
    virtual std::optional<Exportable> exportable() const { return std::nullopt; }
    /// The picture and its verdict, which are all that Presentation leaves. None means the whole
    /// page.
    virtual QList<QWidget*> presented() const { return {}; }
    /// These join the Edit menu and the menu bar while the page is shown.
    virtual QList<QAction*> editActions() const { return {}; }
    virtual QList<QMenu*> menus() const { return {}; }
    /// Puts the keyboard where work on the page begins.
    void takeFocus() { (firstFocus_ != nullptr ? firstFocus_ : this)->setFocus(); }

protected:
    /// Not a focus proxy, with which Tab would skip what lies before it or never leave the page.
    void setFirstFocus(QWidget* widget) { firstFocus_ = widget; }

private:
    QWidget* firstFocus_ = nullptr;
};

/// The window as a page sees it. Pages reach each other only through it.
class Workspace {
public:
    virtual Session& session() = 0;
    Document& document() { return session().document; }
    Trainings& trainings() { return session().trainings; }
    /// The parent for dialogs, and for jobs that belong to no page.
    virtual QWidget* widget() = 0;

    /// Selects an item, and returns its page. 0 is the gallery.
    virtual Page* showItem(ItemId item) = 0;
    virtual Page* currentPage() const = 0;
    virtual Page* showTool(Tool tool) = 0;
    /// Shows a run's page at one of its tabs, and gives it the keyboard.
    virtual void showRun(ItemId run, RunTab tab) = 0;
    /// Carries out one of the commands in the window's own menus.
    virtual void trigger(ActionId action) = 0;
    /// Adds a model as an undoable step and shows it. Without positions it is laid out.
    virtual ItemId addModel(ProjectModel model) = 0;
    /// A project, a model or a dataset. Returns at once; trouble is reported in the window.
    virtual void openFile(const QString& path) = 0;

    /// Plain text in a banner above the page, until it is dismissed. Neither blocks.
    virtual void reportError(const QString& message) = 0;
    virtual void reportWarnings(const std::vector<std::string>& warnings) = 0;
    /// A passing remark in the status bar.
    virtual void showStatus(const QString& message) = 0;

protected:
    ~Workspace() = default;
};

/// Adds a run as an undoable step, starts it and shows it.
void startNewRun(Workspace& workspace, ItemId dataset, const RunSpec& spec);

/// Writes a file off the GUI thread, and shows the warnings that `write` returns.
void writeInBackground(Workspace& workspace, const QString& path,
                       const std::function<std::vector<std::string>(const RunControl&)>& write);

/// A runner for one job, whose failure is reported in the window. It goes when the job ends, its
/// owner does, or another project is opened.
JobRunner& oneOffJob(Workspace& workspace, QObject* owner);

} // namespace tightrope::ui
