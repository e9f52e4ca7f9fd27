#pragma once

#include "ui/pages/model/model_session.h"

class QLabel;
class QPlainTextEdit;

namespace tightrope::ui {

/// The inspector while nothing is selected: the model's size, its figures and its notes.
class ModelSummary : public QWidget {
public:
    explicit ModelSummary(ModelSession& session);

private:
    void showModel();
    void showFigures();

    ModelSession& session_;
    QLabel* name_;
    QLabel* size_;
    QLabel* toBeat_;
    QPlainTextEdit* notes_;
    std::vector<QLabel*> figures_;
    int typing_;
};

} // namespace tightrope::ui
