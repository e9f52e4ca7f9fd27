#pragma once

#include "ui/pages/model/panels/panel.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

/// Lists the connected groups of fractional variables, and zooms to the chosen one.
class IslandsPanel : public Panel {
public:
    explicit IslandsPanel(ModelSession& session);

private:
    void refresh() override;
    void choose(int island);

    ResultTable* table_ = new ResultTable;
    std::shared_ptr<const Problem> listed_; ///< The version of the model that the islands are of.
    std::vector<std::vector<int>> islands_;
};

} // namespace tightrope::ui
