#pragma once

#include "ui/pages/model/verdict.h"
#include "ui/support/controls.h"

namespace tightrope::ui {

class TrustSession;

/// The verdict line under the canvas, with the buttons that follow from it.
class VerdictBar : public QWidget {
    Q_OBJECT
public:
    VerdictBar(ModelSession& session, TrustSession& trust);

signals:
    void whyRequested();
    void tightenRequested();

protected:
    void changeEvent(QEvent* event) override;

private:
    Verdict verdict() const;
    void refresh();
    void showTrust();
    QWidget* makeChangeRow();
    void showChange();

    ModelSession& session_;
    TrustSession& trust_;
    QLabel* headline_ = headingLabel({}, 1.35);
    QLabel* advice_ = plainLabel();
    QLabel* detail_ = plainLabel();
    QLabel* trusted_ = plainLabel();
    QLabel* change_ = plainLabel();
    QPushButton* pin_ = new QPushButton(Tr::tr("Pin"));
    QPushButton* prove_ = new QPushButton(Tr::tr("Prove"));
    QPushButton* why_ = new QPushButton(Tr::tr("Why?"));
    QPushButton* tighten_ = new QPushButton(Tr::tr("Tighten"));
    QPushButton* run_ = new QPushButton;
    QTimer settle_;
};

} // namespace tightrope::ui
