#pragma once

#include "ui/shell/workspace.h"

class QBoxLayout;
class QGridLayout;

namespace tightrope::ui {

class MainWindow;

/// The first screen: New, Open, recent files, and a card for each example.
class GalleryPage : public Page {
public:
    explicit GalleryPage(MainWindow& window);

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

    MainWindow& window_;
    QBoxLayout* recent_;
    std::vector<Section> sections_;
    int columns_ = 0;
};

} // namespace tightrope::ui
