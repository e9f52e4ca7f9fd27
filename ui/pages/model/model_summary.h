#pragma once

#include "ui/pages/model/model_session.h"
#include "ui/support/controls.h"

#include <QPlainTextEdit>

namespace tightrope::ui {

/// The inspector while nothing is selected: the model's size, its figures and its notes.
class ModelSummary : public QWidget {
public:
    explicit ModelSummary(ModelSession& session);

private:
    void showModel();
    void showFigures();

    ModelSession& session_;
    QLabel* name_ = headingLabel({}, 1.15);
    QLabel* size_ = hintLabel();
    QLabel* toBeat_ = plainLabel();
    QPlainTextEdit* notes_ = new QPlainTextEdit;
    std::vector<QLabel*> figures_;
    int typing_;
};

} // namespace tightrope::ui
