#pragma once

#include "ui/support/labels.h"

#include <QProgressBar>
#include <QWidget>

namespace tightrope::ui {

/// For the status bar: the newest job with a title, its progress, and a button that stops it.
class JobIndicator : public QWidget {
public:
    explicit JobIndicator(QWidget* parent = nullptr);

private:
    void refresh();

    QLabel* label_ = plainLabel();
    QProgressBar* bar_ = new QProgressBar;
    bool busyBefore_ = false;
};

} // namespace tightrope::ui
