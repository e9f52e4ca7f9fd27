#pragma once

#include <tightrope/io/tables/table.h>

namespace tightrope {

/// An example for each row of a table whose label columns have been found.
LoadedData datasetFromTable(Source& source, Table table, const DataRequest& request);

} // namespace tightrope
