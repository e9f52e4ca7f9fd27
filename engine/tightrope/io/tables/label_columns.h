#pragma once

#include <tightrope/io/tables/table.h>

namespace tightrope {

/// Which columns are labels, in increasing order; none if nothing says.
std::vector<int> findLabelColumns(Source& source, const Table& table, const DataRequest& request);

} // namespace tightrope
