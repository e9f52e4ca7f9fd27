#include "ui/document/document.h"

#include "ui/theme/labels.h"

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

} // namespace

/// Holds the other version of the items that an edit touched, and swaps them in both to undo and
/// to redo. Whatever else has changed meanwhile is left alone.
class Document::Command : public QUndoCommand {
public:
    Command(Document& document, const QString& text, std::vector<ItemId> ids, Project before,
            int gesture)
        : QUndoCommand(text), document_(document), ids_(std::move(ids)),
          other_(onlyItems(std::move(before), ids_)), gesture_(gesture) {}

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
        Project& project = document_.project_;
        Project before = project;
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
        ids_ = touchedIds(before, project, ids_);
        other_ = onlyItems(std::move(before), ids_);
        document_.announce(std::vector(ids_));
    }

    Document& document_;
    std::vector<ItemId> ids_;
    Project other_;
    int gesture_;
    bool pushed_ = false;
};

Document::Document(QObject* parent) : QObject(parent) {
    // Each step may hold a copy of a model's tables.
    undo_.setUndoLimit(200);
    connect(&undo_, &QUndoStack::cleanChanged, this, &Document::modifiedChanged);
}

Document::~Document() {
    undo_.disconnect(this);
}

void Document::edit(const QString& text, ItemId item, const Change& change, int gesture) {
    Project other = project_;
    change(other);
    std::swap(other, project_);
    const std::vector<ItemId> ids = touchedIds(other, project_, {item});
    undo_.push(new Command(*this, withoutMnemonics(text), ids, std::move(other), gesture));
    announce(ids);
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
    Project other = project_;
    change(other);
    std::swap(other, project_);
    if (!std::exchange(hasUnsavedRecords_, true)) {
        emit modifiedChanged();
    }
    announce(touchedIds(other, project_, {item}));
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

void Document::announce(std::span<const ItemId> items) {
    ++revision_;
    for (const ItemId item : items) {
        emit changed(item);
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
