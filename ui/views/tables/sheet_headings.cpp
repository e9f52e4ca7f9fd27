#include "ui/views/tables/sheet_headings.h"

#include "ui/support/theme.h"
#include "ui/views/canvas/lettering.h"

#include <QPainter>

#include <numeric>
#include <ranges>

namespace tightrope::ui {

namespace {

constexpr double headingLettering = 12;
constexpr int headingPadding = 4;

TextBlock headingText(const QString& text, bool bold = false) {
    constexpr double widestLine = 7.5;
    constexpr double widestWord = 10; // A single word has no good place to break.
    return TextBlock(text, bold, text.contains(' ') ? widestLine : widestWord);
}

QSize paddedSize(const TextBlock& text) {
    return {qCeil(headingLettering * text.width) + 2 * headingPadding,
            qCeil(headingLettering * text.height()) + headingPadding};
}

QSize largestOf(const QStringList& states) {
    QSize largest(0, 0);
    for (const QString& state : states) {
        largest = largest.expandedTo(paddedSize(headingText(state)));
    }
    return largest;
}

void paintHeadingCell(QPainter& painter, const QRect& cell) {
    painter.fillRect(cell, theme().grid);
    painter.fillRect(cell.adjusted(0, 0, -1, -1), theme().panel);
    painter.setPen(theme().text);
}

} // namespace

RowHeadings::RowHeadings(QWidget* parent) : QHeaderView(Qt::Vertical, parent) {
    setSectionsClickable(true);
    setSectionResizeMode(Fixed);
}

void RowHeadings::setVariables(std::vector<SheetVariable> variables) {
    if (variables == variables_) {
        return;
    }
    variables_ = std::move(variables);
    widths_.clear();
    rowHeight_ = cornerHeight_ = 0;
    for (const SheetVariable& variable : variables_) {
        const QSize state = largestOf(variable.states);
        const QSize name = paddedSize(headingText(variable.name, true));
        widths_.push_back(std::max(state.width(), name.width()));
        rowHeight_ = std::max(rowHeight_, state.height());
        cornerHeight_ = std::max(cornerHeight_, name.height());
    }
    viewport()->update();
}

QSize RowHeadings::sizeHint() const {
    return {std::reduce(widths_.begin(), widths_.end()), 0};
}

QStringList RowHeadings::statesAt(int row) const {
    QStringList states;
    for (const SheetVariable& variable : std::views::reverse(variables_)) {
        const int count = static_cast<int>(variable.states.size());
        states.prepend(variable.states[row % count]);
        row /= count;
    }
    return states;
}

QString RowHeadings::titleOf(int row) const {
    return statesAt(row).join(", ");
}

void RowHeadings::paintColumns(QPainter& painter, const QRect& rect, const QStringList& texts,
                               bool bold) const {
    QRect cell = rect;
    for (int column = 0; column < texts.size(); ++column) {
        cell.setWidth(widths_[column]);
        paintHeadingCell(painter, cell);
        QRect words = cell.adjusted(headingPadding, 0, 0, 0);
        if (bold) {
            words.setTop(cell.bottom() - cornerHeight_);
        }
        headingText(texts[column], bold).draw(painter, words, headingLettering, Qt::AlignLeft);
        cell.translate(cell.width(), 0);
    }
}

void RowHeadings::paintCorner(QPainter& painter, const QRect& corner) const {
    QStringList names;
    for (const SheetVariable& variable : variables_) {
        names << variable.name;
    }
    paintColumns(painter, corner, names, true);
}

void RowHeadings::paintSection(QPainter* painter, const QRect& rect, int row) const {
    paintColumns(*painter, rect, statesAt(row), false);
}

ColumnHeadings::ColumnHeadings(QWidget* parent) : QHeaderView(Qt::Horizontal, parent) {
    setSectionsClickable(true);
    setSectionResizeMode(Fixed);
    setMinimumSectionSize(1);
}

void ColumnHeadings::setVariable(const SheetVariable& variable, int width, int room,
                                 int leastHeight) {
    variable_ = variable;
    room_ = std::max(room, width);
    const QSize state = largestOf(variable.states);
    onEnd_ = state.width() - headingPadding > width;
    nameHeight_ =
        variable.name.isEmpty()
            ? 0
            : paddedSize(TextBlock(variable.name, true, room_ / headingLettering)).height();
    height_ = std::max(leastHeight, nameHeight_ + (onEnd_ ? state.width() : state.height()));
    setDefaultSectionSize(onEnd_ ? std::max(width, state.height()) : width);
    viewport()->update();
}

void ColumnHeadings::paintEvent(QPaintEvent* event) {
    QHeaderView::paintEvent(event);
    if (nameHeight_ > 0) {
        QPainter painter(viewport());
        const QRect band(0, 0, std::min(length(), width()), nameHeight_);
        paintHeadingCell(painter, band);
        TextBlock(variable_.name, true, room_ / headingLettering)
            .draw(painter, band, headingLettering);
    }
}

void ColumnHeadings::paintSection(QPainter* painter, const QRect& rect, int column) const {
    QRect cell = rect.adjusted(0, nameHeight_, 0, 0);
    painter->save();
    paintHeadingCell(*painter, cell);
    if (onEnd_) {
        painter->translate(cell.bottomLeft());
        painter->rotate(-90);
        cell = {headingPadding, 0, cell.height(), cell.width()};
    }
    headingText(variable_.states.value(column))
        .draw(*painter, cell, headingLettering, onEnd_ ? Qt::AlignLeft : Qt::AlignHCenter);
    painter->restore();
}

} // namespace tightrope::ui
