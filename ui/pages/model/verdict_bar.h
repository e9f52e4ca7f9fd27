#pragma once

#include "ui/pages/model/verdict.h"
#include "ui/support/controls.h"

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
    QLabel* headline_ = headingLabel({}, 1.35);
    QLabel* advice_ = plainLabel();
    QLabel* detail_ = plainLabel();
    QPushButton* why_ = new QPushButton(Tr::tr("Why?"));
    QPushButton* tighten_ = new QPushButton(Tr::tr("Tighten"));
    QPushButton* run_ = new QPushButton;
    QTimer settle_;
};

} // namespace tightrope::ui
