#pragma once

#include "ui/pages/gallery/gallery_entries.h"
#include "ui/support/controls.h"

class QGridLayout;

namespace tightrope::ui {

/// The first screen: New, Open, recent files, and a card for each example.
class GalleryPage : public Page {
public:
    explicit GalleryPage(Workspace& workspace);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    struct Section {
        QString title;
        QGridLayout* grid;
        QList<QWidget*> cards;
    };

    QBoxLayout* makeHeader();
    void arrangeCards();

    Workspace& workspace_;
    std::vector<GalleryEntry> entries_ = modelEntries();
    QBoxLayout* recent_ = new QHBoxLayout;
    std::vector<Section> sections_;
    int columns_ = 0;
};

} // namespace tightrope::ui
