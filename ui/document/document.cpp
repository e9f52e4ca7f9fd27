#include "ui/document/document.h"

#include "ui/support/labels.h"

#include <iterator>

namespace tightrope::ui {

/// Holds the other version of the items that an edit touched, and swaps them in both to undo and
/// to redo. Whatever else has changed meanwhile is left alone.
class Document::Command : public QUndoCommand {
public:
    Command(Document& document, const QString& text, std::vector<ItemId> ids, Project before,
            int gesture)
        : QUndoCommand(text), document_(document), ids_(std::move(ids)),
          other_(onlyItems(std::move(before), ids_)), gesture_(gesture),
          bytes_(bytesOnlyIn(other_, document.project_)) {}

    std::int64_t bytes() const { return bytes_; }
    /// QUndoStack cannot drop its oldest steps, but it passes over obsolete ones.
    void forget() {
        other_ = {};
        ids_.clear();
        bytes_ = 0;
        setObsolete(true);
    }

    int id() const override { return gesture_ > 0 ? gesture_ : -1; }
    bool mergeWith(const QUndoCommand* next) override {
        return static_cast<const Command*>(next)->ids_ == ids_;
    }
    void undo() override { swap(); }
    void redo() override {
        if (std::exchange(pushed_, true)) {
            swap();
        }
    }

private:
    void swap() {
        Project project = withItemsOf(document_.project_, std::move(other_), ids_);
        const std::vector<ItemId> ids = ids_ = touchedIds(document_.project_, project, ids_);
        other_ = onlyItems(document_.exchange(std::move(project), ids), ids);
        document_.announce(other_, ids, ChangeEvent::Kind::Edited);
    }

    Document& document_;
    std::vector<ItemId> ids_;
    Project other_;
    int gesture_;
    std::int64_t bytes_;
    bool pushed_ = false;
};

Document::Document(QObject* parent, std::int64_t undoBytes)
    : QObject(parent), undoBytes_(undoBytes) {
    undo_.setUndoLimit(200);
    const auto dropForgotten = [this] {
        while (undo_.canUndo() && undo_.command(undo_.index() - 1)->isObsolete()) {
            undo_.undo();
        }
    };
    connect(&undo_, &QUndoStack::indexChanged, this, dropForgotten, Qt::QueuedConnection);
    connect(&undo_, &QUndoStack::cleanChanged, this, &Document::modifiedChanged);
}

Document::~Document() {
    undo_.disconnect(this);
}

void Document::edit(const QString& text, ItemId item, const Change& change, int gesture) {
    Project next = project_;
    change(next);
    const std::vector<ItemId> ids = touchedIds(project_, next, {item});
    const Project before = exchange(std::move(next), ids);
    undo_.push(new Command(*this, withoutMnemonics(text), ids, before, gesture));
    forgetCostlySteps();
    announce(before, ids, ChangeEvent::Kind::Edited);
}

void Document::forgetCostlySteps() {
    std::int64_t bytes = 0;
    for (int step = undo_.count() - 1; step >= 0; --step) {
        auto* command = const_cast<Command*>(static_cast<const Command*>(undo_.command(step)));
        bytes += command->bytes();
        if (bytes > undoBytes_ && step < undo_.count() - 1) {
            command->forget();
            if (undo_.cleanIndex() <= step) {
                undo_.resetClean();
            }
        }
    }
}

void Document::rename(ItemId item, const QString& name) {
    edit(Tr::tr("Rename"), item,
         [&](Project& project) { renameItem(project, item, name.toStdString()); });
}

void Document::remove(ItemId item) {
    if (const std::string* name = nameOf(project_, item)) {
        edit(Tr::tr("Delete %1").arg(toQt(*name)), item,
             [item](Project& project) { project.remove(item); });
    }
}

void Document::record(ItemId item, const Change& change) {
    Project next = project_;
    change(next);
    const std::vector<ItemId> ids = touchedIds(project_, next, {item});
    const Project before = exchange(std::move(next), ids);
    if (!std::exchange(hasUnsavedRecords_, true)) {
        emit modifiedChanged();
    }
    announce(before, ids, ChangeEvent::Kind::Recorded);
}

void Document::replace(Project project) {
    emit aboutToBeReplaced();
    undo_.clear();
    project_ = std::move(project);
    ++revision_;
    markSaved();
    emit replaced();
}

void Document::markSaved() {
    undo_.setClean();
    markRecordsSaved();
}

void Document::markRecordsSaved() {
    hasUnsavedRecords_ = false;
    emit modifiedChanged();
}

Project Document::exchange(Project next, std::span<const ItemId> items) {
    for (const ItemId item : items) {
        if (nameOf(project_, item) != nullptr && nameOf(next, item) == nullptr) {
            emit changed({ChangeEvent::Kind::AboutToBeRemoved, item});
        }
    }
    ++revision_;
    return std::exchange(project_, std::move(next));
}

void Document::announce(const Project& before, std::span<const ItemId> items,
                        ChangeEvent::Kind altered) {
    using enum ChangeEvent::Kind;
    std::vector<ChangeEvent> events;
    for (const ItemId item : items) {
        const std::string* was = nameOf(before, item);
        const std::string* is = nameOf(project_, item);
        if (was != nullptr && is != nullptr) {
            events.push_back({*was == *is ? altered : Renamed, item});
        } else if (was != nullptr || is != nullptr) {
            events.push_back({is != nullptr ? Added : Removed, item});
        }
    }
    for (const ChangeEvent& event : events) {
        emit changed(event);
    }
}

} // namespace tightrope::ui
