#pragma once

#include "ui/views/charts/plot.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/io/data_summary.h>

/// A dataset's summary as the import dialog and the dataset's page show it.
namespace tightrope::ui {

/// "1,500 multi-label examples, 103 features, 14 labels".
QString describeData(DataKind kind, const DataSummary& summary);
Results columnResults(const DataSummary& summary);
Plot labelPlot(const DataSummary& summary);

} // namespace tightrope::ui
