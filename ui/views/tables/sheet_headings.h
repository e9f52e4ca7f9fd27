#pragma once

#include <QHeaderView>

namespace tightrope::ui {

/// A variable along one side of a table.
struct SheetVariable {
    QString name;
    QStringList states;

    bool operator==(const SheetVariable& other) const = default;
};

/// A heading column for each variable, of which the last changes fastest. Long names wrap.
class RowHeadings : public QHeaderView {
public:
    explicit RowHeadings(QWidget* parent);

    void setVariables(std::vector<SheetVariable> variables);
    QString titleOf(int row) const;
    /// What the tallest state's name needs, and the tallest variable's.
    int rowHeight() const { return rowHeight_; }
    int cornerHeight() const { return cornerHeight_; }
    /// Writes the variables' names, each over its column.
    void paintCorner(QPainter& painter, const QRect& corner) const;
    QSize sizeHint() const override;

protected:
    void paintSection(QPainter* painter, const QRect& rect, int row) const override;

private:
    QStringList statesAt(int row) const;
    void paintColumns(QPainter& painter, const QRect& rect, const QStringList& texts,
                      bool bold) const;

    std::vector<SheetVariable> variables_;
    std::vector<int> widths_;
    int rowHeight_ = 0;
    int cornerHeight_ = 0;
};

/// One variable's name over its states, which stand on end if the columns are too narrow for them.
class ColumnHeadings : public QHeaderView {
public:
    explicit ColumnHeadings(QWidget* parent);

    /// `width` is that of each column, and `room` that of all that can be seen.
    void setVariable(const SheetVariable& variable, int width, int room, int leastHeight);
    QSize sizeHint() const override { return {0, height_}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void paintSection(QPainter* painter, const QRect& rect, int column) const override;

private:
    SheetVariable variable_;
    bool onEnd_ = false;
    int room_ = 0;
    int nameHeight_ = 0;
    int height_ = 0;
};

} // namespace tightrope::ui
