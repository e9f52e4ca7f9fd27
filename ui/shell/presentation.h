#pragma once

#include <QBoxLayout>
#include <QFont>
#include <QMainWindow>
#include <QPointer>

#include <vector>

namespace tightrope::ui {

/// For as long as it lives, the window shows only some of its widgets, in large type.
class Presentation {
public:
    Presentation(QMainWindow& window, const QList<QWidget*>& kept);
    ~Presentation();
    Q_DISABLE_COPY_MOVE(Presentation)

private:
    void hideAllBut(const QList<QWidget*>& kept, const QWidget& parent);
    /// A row or a column with nothing left in it would keep its share of the room.
    void collapseEmptyLayouts(QLayout* layout);

    struct Stretch {
        QPointer<QBoxLayout> layout;
        int index;
        int factor;
    };

    QMainWindow& window_;
    std::vector<QPointer<QWidget>> hidden_;
    std::vector<Stretch> stretches_;
    std::vector<std::pair<QPointer<QWidget>, QFont>> fonts_; ///< As they were.
};

} // namespace tightrope::ui
