#pragma once

#include "ui/pages/model/model_session.h"
#include "ui/views/tables/score_table.h"

#include <tightrope/model/editing/table_group.h>

/// How the inspector shows a group of like tables.
namespace tightrope::ui {

/// Such as "3 factors, 2 × 2".
QString titleOf(const TableGroup& group);
ScoreSheet sheetOf(const TableGroup& group, const ModelSession& session);
/// The table's entry that a cell of its sheet shows. They differ where a network's child is moved
/// from the front of the scope to run across the top.
int entryOfCell(int cell, const TableGroup& group, const ModelSession& session);

} // namespace tightrope::ui
