#pragma once

#include "ui/charts/figure_export.h"
#include "ui/document/document.h"
#include "ui/jobs/job_runner.h"

#include <QWidget>

class QMenu;

namespace tightrope::ui {

/// What the centre of the window shows for one item or tool, its inspector included. A page is made
/// when first shown, and lives until its item is removed or another project is opened. It is
/// destroyed before its own connections hear of the removal, so its item always exists.
class Page : public QWidget {
    Q_OBJECT
public:
    using QWidget::QWidget;

    /// What File > Export Figure writes.
    virtual std::optional<Figure> figure() const { return std::nullopt; }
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

/// The window, as pages and commands see it.
class Workspace {
public:
    virtual Document& document() = 0;
    /// The parent for dialogs, and for jobs that belong to no page.
    virtual QWidget* widget() = 0;

    /// Selects an item, and returns its page. 0 is the gallery.
    virtual Page* showItem(ItemId item) = 0;
    virtual Page* currentPage() const = 0;
    /// By the title it was registered under.
    virtual Page* showTool(const QString& title) = 0;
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

/// A runner for one job, whose failure is reported in the window. It goes when the job ends, its
/// owner does, or another project is opened.
JobRunner& oneOffJob(Workspace& workspace, QObject* owner);

} // namespace tightrope::ui
