#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;

namespace tightrope::ui {

/// For the status bar: the newest job with a title, its progress, and a button that stops it.
class JobIndicator : public QWidget {
public:
    explicit JobIndicator(QWidget* parent = nullptr);

private:
    void refresh();

    QLabel* label_;
    QProgressBar* bar_;
    bool busyBefore_ = false;
};

} // namespace tightrope::ui
