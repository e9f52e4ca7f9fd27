#pragma once

#include "ui/pages/model/questions/side_list.h"

#include <QLabel>

namespace tightrope::ui {

/// Lists the observations and factors of a conflict, and lifts the chosen one.
class ConflictView : public SideList {
public:
    explicit ConflictView(ModelSession& session);

private:
    void refresh() override;
    Selection chosen() const;
    void liftChosen();
    void zoomToConflict();

    QLabel* heading_;
    QToolButton* lift_;
    QToolButton* zoom_;
    std::vector<Selection> members_; ///< One variable or one factor for each row.
};

} // namespace tightrope::ui
