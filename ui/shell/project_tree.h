#pragma once

#include "ui/document/document.h"

#include <QTreeWidget>

namespace tightrope::ui {

/// Lists the gallery and the project's items, which it can rename and delete.
class ProjectTree : public QTreeWidget {
    Q_OBJECT
public:
    explicit ProjectTree(Document& document, QWidget* parent = nullptr);

    /// Marks a row without emitting chosen(). 0 is the gallery, and an unknown id no row.
    void highlight(ItemId item);

signals:
    void chosen(tightrope::ItemId item);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Row {
        ItemId id; ///< Negative for a heading.
        ItemId parent;
        std::string name;
        QString icon;

        bool operator==(const Row& other) const = default;
    };

    static std::vector<Row> rowsOf(const Project& project);
    void refresh();
    /// Gives each row the height that its wrapped name needs.
    void fitRows();
    void renameFrom(QTreeWidgetItem* row);
    void removeSelected();
    ItemId currentId() const;

    Document& document_;
    std::vector<Row> rows_;
    std::map<ItemId, QTreeWidgetItem*> items_;
    ItemId highlighted_ = 0;
    bool updating_ = false;
};

} // namespace tightrope::ui
