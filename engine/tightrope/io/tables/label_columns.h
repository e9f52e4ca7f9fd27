#pragma once

#include <tightrope/io/tables/table.h>

namespace tightrope {

/// "yeast-train.arff" goes with "yeast-train.xml", or with "yeast.xml". Empty if there is neither.
std::filesystem::path mulanFileBeside(const std::filesystem::path& data);

/// Which columns are labels, in increasing order; none if nothing says.
std::vector<int> findLabelColumns(Source& source, const Table& table, const DataRequest& request);

} // namespace tightrope
