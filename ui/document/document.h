#pragma once

#include <tightrope/experiment/project/project_edits.h>

#include <QUndoStack>

namespace tightrope::ui {

/// What happened to one item of the project.
struct ChangeEvent {
    enum class Kind {
        Added,
        Renamed,
        Edited,
        Recorded,         ///< A computed result was stored in it, such as a run's progress.
        AboutToBeRemoved, ///< It is still in the project: let go of it now.
        Removed,
    };

    Kind kind;
    ItemId item;
};

/// The open project and its undo stack. Every change goes through it, on the GUI thread.
/// Pointers into project() last only until the next change.
class Document : public QObject {
    Q_OBJECT
public:
    using Change = std::function<void(Project&)>;

    /// The oldest steps are forgotten once their copies of models take more than `undoBytes`.
    explicit Document(QObject* parent = nullptr, std::int64_t undoBytes = 1 << 30);
    ~Document() override;

    const Project& project() const { return project_; }
    QUndoStack& undoStack() { return undo_; }

    /// One undoable step, which may alter `item` and add or remove any others. If `change` throws,
    /// nothing happens. A gesture is one drag or one spell of typing: successive edits with the
    /// same number from newGesture() become one step. Undoing never takes back a run's progress.
    void edit(const QString& text, ItemId item, const Change& change, int gesture = 0);
    int newGesture() { return ++gestures_; }

    template <class Item>
    ItemId add(const QString& text, Item item) {
        ItemId id = 0;
        edit(text, 0, [&](Project& project) { id = project.add(std::move(item)); });
        return id;
    }
    void rename(ItemId item, const QString& name);
    void remove(ItemId item);

    /// Stores what was computed, such as a run's newest record, outside the undo stack. It reaches
    /// the project's file within seconds, without waiting for Save.
    void record(ItemId item, const Change& change);

    /// Starts again with another project, and an empty undo stack.
    void replace(Project project);
    bool isModified() const { return !undo_.isClean() || hasUnsavedRecords_; }
    bool hasUnsavedRecords() const { return hasUnsavedRecords_; }
    /// Grows with every change. A save tells by it whether it is still up to date.
    std::int64_t revision() const { return revision_; }
    void markSaved();
    void markRecordsSaved();

signals:
    void changed(const tightrope::ui::ChangeEvent& event);
    /// Ids mean nothing after this: stop any work on the old project.
    void aboutToBeReplaced();
    void replaced();
    void modifiedChanged();

private:
    class Command;

    void forgetCostlySteps();
    /// Makes `next` the project and returns the one before. Tells listeners of removals first.
    Project exchange(Project next, std::span<const ItemId> items);
    /// `altered` is the kind of event for an item that both projects have under the same name.
    void announce(const Project& before, std::span<const ItemId> items, ChangeEvent::Kind altered);

    Project project_;
    QUndoStack undo_;
    std::int64_t undoBytes_;
    std::int64_t revision_ = 0;
    int gestures_ = 0;
    bool hasUnsavedRecords_ = false;
};

} // namespace tightrope::ui
