#include "ui/document/document.h"

#include "ui/support/labels.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace tightrope::ui {
namespace {

/// Calls visit(&Project::models) and so on.
template <class Visit>
void forEachList(Visit visit) {
    visit(&Project::models);
    visit(&Project::datasets);
    visit(&Project::runs);
    visit(&Project::experiments);
}

std::set<ItemId> idsIn(const Project& project) {
    std::set<ItemId> ids;
    forEachList([&](auto list) {
        for (const auto& item : project.*list) {
            ids.insert(item.id);
        }
    });
    return ids;
}

/// `items`, and the ids that only one of the projects has.
std::vector<ItemId> touchedIds(const Project& before, const Project& after,
                               std::vector<ItemId> items) {
    std::ranges::set_symmetric_difference(idsIn(before), idsIn(after), std::back_inserter(items));
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    std::erase(items, 0);
    return items;
}

Project onlyItems(Project project, std::span<const ItemId> ids) {
    forEachList([&](auto list) {
        std::erase_if(project.*list,
                      [&](const auto& item) { return !std::ranges::binary_search(ids, item.id); });
    });
    return project;
}

/// Roughly, the memory of the graphs that only `kept` has.
std::int64_t bytesOnlyIn(const Project& kept, const Project& current) {
    std::int64_t numbers = 0;
    for (const ProjectModel& model : kept.models) {
        const ProjectModel* now = current.model(model.id);
        if (now != nullptr && now->graph == model.graph) {
            continue;
        }
        for (int factor = 0; factor < model.graph->factorCount(); ++factor) {
            numbers += std::ssize(model.graph->scores(factor)) + 4;
        }
    }
    return 8 * numbers;
}

} // namespace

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
        Project project = document_.project_;
        for (const ItemId id : ids_) {
            if (nameOf(other_, id) == nullptr && nameOf(project, id) != nullptr) {
                project.remove(id);
            }
        }
        for (ProjectRun& run : other_.runs) {
            if (const ProjectRun* current = project.run(run.id)) {
                run.record = current->record;
            }
        }
        forEachList([&](auto list) {
            auto& items = project.*list;
            for (auto& item : other_.*list) {
                const auto at = std::ranges::lower_bound(items, item.id, {},
                                                         [](const auto& each) { return each.id; });
                if (at != items.end() && at->id == item.id) {
                    *at = std::move(item);
                } else {
                    items.insert(at, std::move(item));
                }
            }
        });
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
    edit("Rename", item, [&](Project& project) {
        forEachList([&](auto list) {
            for (auto& each : project.*list) {
                each.name = each.id == item ? name.toStdString() : each.name;
            }
        });
    });
}

void Document::remove(ItemId item) {
    if (const std::string* name = nameOf(project_, item)) {
        edit("Delete " + toQt(*name), item, [item](Project& project) { project.remove(item); });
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

const std::string* nameOf(const Project& project, ItemId item) {
    const std::string* name = nullptr;
    forEachList([&](auto list) {
        for (const auto& each : project.*list) {
            name = each.id == item ? &each.name : name;
        }
    });
    return name;
}

} // namespace tightrope::ui
