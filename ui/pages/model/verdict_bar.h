#pragma once

#include "ui/pages/model/verdict.h"

class QLabel;
class QPushButton;

namespace tightrope::ui {

/// The verdict line under the canvas, with the buttons that follow from it.
class VerdictBar : public QWidget {
    Q_OBJECT
public:
    explicit VerdictBar(ModelSession& session);

signals:
    void whyRequested();
    void tightenRequested();

protected:
    void changeEvent(QEvent* event) override;

private:
    Verdict verdict() const;
    void refresh();

    ModelSession& session_;
    QLabel* headline_;
    QLabel* detail_;
    QPushButton* why_;
    QPushButton* tighten_;
    QPushButton* run_;
    QTimer settle_;
};

} // namespace tightrope::ui
