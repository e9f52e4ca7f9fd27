#include "ui/pages/gallery/gallery_page.h"

#include "ui/support/preferences.h"
#include "ui/support/theme.h"

#include <QFileInfo>
#include <QPainter>

#include <algorithm>

namespace tightrope::ui {
namespace {

constexpr int cardWidth = 196;
constexpr int cardGap = 12;
constexpr int galleryMargin = 24;
constexpr int thumbnailHeight = 112;

class GalleryCard : public QPushButton {
public:
    explicit GalleryCard(const GalleryEntry& entry) : entry_(entry) {
        setText(withoutMnemonics(entry.title));
        setAccessibleDescription(entry.description);
        setToolTip(plainToolTip(entry.description));
        setAttribute(Qt::WA_Hover);
        setAutoDefault(true); // So that Enter opens it too.
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        setFixedHeight(thumbnailHeight + 4 * fontMetrics().lineSpacing() + 22);
    }

protected:
    bool hitButton(const QPoint& /*position*/) const override { return true; }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const bool lit = underMouse() || hasFocus();
        painter.setPen(QPen(lit ? theme().accent : theme().grid, lit ? 2 : 1));
        painter.setBrush(theme().background);
        painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 7, 7);
        if (entry_.paint) {
            const QRectF picture(10, 8, width() - 20, thumbnailHeight - 4);
            painter.save();
            painter.setClipRect(picture);
            entry_.paint(painter, picture);
            painter.restore();
        }
        QRect words(12, thumbnailHeight + 10, width() - 24, height());
        QRect title;
        painter.setFont(boldFont(font()));
        painter.setPen(theme().text);
        painter.drawText(words, Qt::TextWordWrap, entry_.title, &title);
        words.setTop(title.bottom() + 4);
        painter.setFont(font());
        painter.setPen(theme().mutedText);
        painter.drawText(words, Qt::TextWordWrap, entry_.description);
    }

private:
    const GalleryEntry& entry_;
};

} // namespace

GalleryPage::GalleryPage(Workspace& workspace) : workspace_(workspace) {
    auto* sheet = new QWidget;
    auto* column = new QVBoxLayout(sheet);
    column->setContentsMargins(galleryMargin, 16, galleryMargin, galleryMargin);
    column->setSpacing(8);
    column->addLayout(makeHeader());
    column->addLayout(recent_);
    std::ranges::move(trainingEntries(), std::back_inserter(entries_));
    for (const GalleryEntry& entry : entries_) {
        auto section = std::ranges::find(sections_, entry.section, &Section::title);
        if (section == sections_.end()) {
            section = sections_.insert(section, {entry.section, new QGridLayout, {}});
            section->grid->setSpacing(cardGap);
            column->addSpacing(6);
            column->addWidget(headingLabel(entry.section, 1.2));
            column->addLayout(section->grid);
        }
        auto* card = new GalleryCard(entry);
        card->setParent(sheet);
        connect(card, &QPushButton::clicked, this, [this, &entry] { entry.open(workspace_); });
        section->cards << card;
    }
    column->addStretch();

    setLayout(inset(down({scrolling(sheet)})));
}

QBoxLayout* GalleryPage::makeHeader() {
    QBoxLayout* words =
        down({headingLabel(Tr::tr("Tightrope"), 1.9),
              hintLabel(Tr::tr("Can I trust my LP relaxation, and can I prove it?"))});
    words->setSpacing(0);
    const auto button = [this](const QString& text, ActionId action) {
        return pushButton(text, {}, this, [this, action] { workspace_.trigger(action); });
    };
    return across({{words, 1},
                   button(Tr::tr("New model"), ActionId::NewModel),
                   button(Tr::tr("New generated model…"), ActionId::GenerateModel),
                   button(Tr::tr("New dataset…"), ActionId::ImportDataset),
                   button(Tr::tr("New generated data…"), ActionId::GenerateDataset),
                   button(Tr::tr("Open…"), ActionId::Open)});
}

void GalleryPage::arrangeCards() {
    const int columns = std::max(1, (width() - 2 * galleryMargin) / (cardWidth + cardGap));
    if (std::exchange(columns_, columns) == columns) {
        return;
    }
    for (const Section& section : sections_) {
        for (int index = 0; index < section.cards.size(); ++index) {
            section.grid->removeWidget(section.cards[index]);
            section.grid->addWidget(section.cards[index], index / columns, index % columns);
        }
        for (int column = 0; column < std::max(columns, section.grid->columnCount()); ++column) {
            section.grid->setColumnStretch(column, column < columns ? 1 : 0);
        }
    }
}

void GalleryPage::resizeEvent(QResizeEvent* /*event*/) {
    arrangeCards();
}

void GalleryPage::showEvent(QShowEvent* /*event*/) {
    while (QLayoutItem* item = recent_->takeAt(0)) {
        delete item->widget();
        delete item;
    }
    const QStringList files = recentFiles().mid(0, 4);
    if (!files.isEmpty()) {
        recent_->addWidget(headingLabel(Tr::tr("Recent")));
    }
    // Names stay whole, so those that do not fit are left to the File menu.
    int room = 3 * cardWidth + cardWidth / 2;
    for (const QString& path : files) {
        const QString name = QFileInfo(path).fileName();
        if (fontMetrics().horizontalAdvance(name) > room) {
            continue;
        }
        room -= fontMetrics().horizontalAdvance(name);
        recent_->addWidget(pushButton(withoutMnemonics(name), path, this,
                                      [this, path] { workspace_.openFile(path); }));
    }
    recent_->addStretch();
}

} // namespace tightrope::ui
