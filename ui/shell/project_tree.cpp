#include "ui/shell/project_tree.h"

#include "ui/support/actions.h"
#include "ui/support/labels.h"
#include "ui/support/theme.h"

#include <QAction>
#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <set>

namespace tightrope::ui {

ProjectTree::ProjectTree(Document& document, QWidget* parent)
    : QTreeWidget(parent), document_(document) {
    setAccessibleName(Tr::tr("Project"));
    setHeaderHidden(true);
    setFrameShape(NoFrame);
    setIndentation(12);
    // A long name wraps, and a long word scrolls into view. Neither is ever cut.
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    setTextElideMode(Qt::ElideNone);
    setWordWrap(true);
    setSelectionMode(ExtendedSelection);
    setEditTriggers(DoubleClicked);
    setContextMenuPolicy(Qt::ActionsContextMenu);

    QAction* rename =
        addActionTo(*this, ActionId::RenameItem, this, [this] { editItem(currentItem()); });
    QAction* remove = addActionTo(*this, ActionId::DeleteItem, this, [this] { removeSelected(); });
    for (QAction* action : {rename, remove}) {
        action->setEnabled(false);
        connect(this, &QTreeWidget::currentItemChanged, action,
                [this, action] { action->setEnabled(currentId() > 0); });
    }
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        const auto rows = selectedItems();
        if (rows.size() > 1) {
            return; // The page on show stays, while the items are gathered for Delete.
        }
        if (!updating_ && !rows.empty()) {
            emit chosen(rows[0]->data(0, Qt::UserRole).toLongLong());
        } else if (const auto shown = items_.find(highlighted_);
                   !updating_ && highlighted_ >= 0 && shown != items_.end()) {
            // A heading has no page, so the one on show stays marked.
            const QScopedValueRollback quiet(updating_, true);
            shown->second->setSelected(true);
        }
    });
    connect(this, &QTreeWidget::itemChanged, this, &ProjectTree::renameFrom);
    connect(&document_, &Document::changed, this, [this](const ChangeEvent& event) {
        using enum ChangeEvent::Kind;
        if (event.kind == Added || event.kind == Removed || event.kind == Renamed) {
            refresh();
        }
    });
    connect(&document_, &Document::replaced, this, &ProjectTree::refresh);
    refresh();
}

void ProjectTree::highlight(ItemId item) {
    const QScopedValueRollback quiet(updating_, true);
    highlighted_ = item;
    if (const auto found = items_.find(item); found != items_.end() && item >= 0) {
        setCurrentItem(found->second, 0, QItemSelectionModel::ClearAndSelect);
    } else {
        clearSelection();
    }
}

std::vector<ProjectTree::Row> ProjectTree::rowsOf(const Project& project) {
    std::vector<Row> rows{{0, 0, Tr::tr("Gallery").toStdString(), "gallery"}};
    const auto list = [&rows](ItemId heading, const QString& title, const char* icon,
                              const auto& items) {
        if (!items.empty()) {
            rows.push_back({heading, 0, title.toStdString(), icon});
        }
        for (const auto& item : items) {
            rows.push_back({item.id, heading, item.name});
        }
    };
    std::vector<Row> alone;
    std::vector<Row> inExperiments;
    for (const ProjectRun& run : project.runs) {
        (run.experiment == 0 ? alone : inExperiments).push_back({run.id, run.experiment, run.name});
    }
    list(-1, Tr::tr("Models"), "model", project.models);
    list(-2, Tr::tr("Datasets"), "dataset", project.datasets);
    list(-3, Tr::tr("Runs"), "run", alone);
    list(-4, Tr::tr("Experiments"), "experiment", project.experiments);
    rows.insert(rows.end(), inExperiments.begin(), inExperiments.end());
    return rows;
}

void ProjectTree::refresh() {
    std::vector<Row> rows = rowsOf(document_.project());
    if (rows == rows_) {
        return;
    }
    const QScopedValueRollback quiet(updating_, true);
    const int scrolled = verticalScrollBar()->value();
    std::set<ItemId> expanded;
    for (const auto& [id, item] : items_) {
        if (item->isExpanded()) {
            expanded.insert(id);
        }
    }
    rows_ = std::move(rows);
    items_.clear();
    clear();
    for (const Row& row : rows_) {
        const auto above = items_.find(row.parent);
        auto* item = row.parent == 0 || above == items_.end() ? new QTreeWidgetItem(this)
                                                              : new QTreeWidgetItem(above->second);
        item->setText(0, toQt(row.name));
        item->setData(0, Qt::UserRole, qlonglong{row.id});
        if (row.id > 0) {
            item->setToolTip(0, plainToolTip(toQt(row.name)));
            item->setFlags(item->flags() | Qt::ItemIsEditable);
        } else {
            item->setIcon(0, namedIcon(row.icon));
            item->setFont(0, boldFont(font()));
            item->setFlags(row.id < 0 ? Qt::ItemIsEnabled : item->flags());
        }
        item->setExpanded(row.id < 0 || expanded.contains(row.id));
        items_[row.id] = item;
    }
    fitRows();
    highlight(highlighted_);
    verticalScrollBar()->setValue(scrolled);
}

void ProjectTree::fitRows() {
    constexpr int margins = 8;
    constexpr int iconWidth = 24;
    const QSignalBlocker quiet(model()); // Otherwise each row would lay out the whole tree.
    for (const auto& [id, item] : items_) {
        int room = viewport()->width() - indentation() - margins;
        for (const QTreeWidgetItem* above = item->parent(); above != nullptr;
             above = above->parent()) {
            room -= indentation();
        }
        const QSize text = QFontMetrics(id > 0 ? font() : boldFont(font()))
                               .boundingRect({0, 0, room, 0}, Qt::TextWordWrap, item->text(0))
                               .size();
        item->setSizeHint(0, text + QSize(margins + (id > 0 ? 0 : iconWidth), margins));
    }
    header()->setMinimumSectionSize(viewport()->width());
    header()->resizeSections(QHeaderView::ResizeToContents);
    scheduleDelayedItemsLayout();
}

void ProjectTree::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width()) {
        fitRows();
    }
    QTreeWidget::resizeEvent(event);
}

void ProjectTree::paintEvent(QPaintEvent* event) {
    QTreeWidget::paintEvent(event);
    if (rows_.size() == 1) {
        QPainter painter(viewport());
        painter.setPen(palette().placeholderText().color());
        painter.drawText(viewport()->rect().adjusted(15, 2 * fontMetrics().height(), -8, 0),
                         Qt::TextWordWrap,
                         Tr::tr("This project's models, datasets and runs will be listed here."));
    }
}

void ProjectTree::renameFrom(QTreeWidgetItem* row) {
    if (updating_) {
        return;
    }
    // Later, because renaming rebuilds the rows, and this one is still being edited.
    QMetaObject::invokeMethod(
        this,
        [this, id = row->data(0, Qt::UserRole).toLongLong(), name = row->text(0).trimmed()] {
            rows_.clear();
            if (!name.isEmpty()) {
                document_.rename(id, name);
            }
            refresh();
        },
        Qt::QueuedConnection);
}

void ProjectTree::removeSelected() {
    std::vector<ItemId> ids;
    for (const QTreeWidgetItem* row : selectedItems()) {
        if (const ItemId id = row->data(0, Qt::UserRole).toLongLong(); id > 0) {
            ids.push_back(id);
        }
    }
    if (ids.size() < 2) {
        document_.remove(ids.empty() ? currentId() : ids[0]);
        return;
    }
    document_.edit(Tr::tr("Delete %1 items").arg(ids.size()), 0, [&](Project& project) {
        std::ranges::for_each(ids, [&](ItemId id) { project.remove(id); });
    });
}

ItemId ProjectTree::currentId() const {
    return currentItem() == nullptr ? 0 : currentItem()->data(0, Qt::UserRole).toLongLong();
}

} // namespace tightrope::ui
