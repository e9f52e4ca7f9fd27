#pragma once

#include "ui/pages/model/model_session.h"

#include <QTableWidget>

namespace tightrope::ui {

/// The states of some variables: their names, boxes that clamp and forbid them, and for a
/// single variable, what each would cost.
class StateList : public QTableWidget {
public:
    explicit StateList(ModelSession& session);

    /// The variables have equally many states.
    void setVariables(const std::vector<int>& variables);
    /// These act on the current row.
    void moveState(int step);
    void removeState();

protected:
    void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;

private:
    std::vector<int> presentOrder() const;
    void showCosts();
    void apply(int state, int column, const QString& text);

    ModelSession& session_;
    std::vector<int> variables_;
    bool filling_ = false;
};

} // namespace tightrope::ui
