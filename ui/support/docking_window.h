#pragma once

#include <QDockWidget>
#include <QMainWindow>

namespace tightrope::ui {

/// A window, or a part of a page, whose docks the user can move, float and hide. Their arrangement
/// is kept in the preferences, and shared by all windows with the same key.
class DockingWindow : public QMainWindow {
public:
    explicit DockingWindow(QString key) : key_(std::move(key)) {}

    /// `size` is its width at a side, or its height at the bottom.
    QDockWidget* addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area, int size);
    /// An entry that shows or hides each dock, and one that puts them all back.
    void addDockActions(QMenu& menu);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Dock {
        QDockWidget* widget;
        Qt::DockWidgetArea area;
        int size;
        int chosenWidth = size; ///< It returns to this once its content stops holding it wider.
    };

    void putBack(const Dock& dock);
    bool isAtASide(const Dock& dock) const;
    void shrinkBack(const Dock& dock);

    QString key_;
    std::vector<Dock> docks_;
};

} // namespace tightrope::ui
