#pragma once

#include <tightrope/io/tables/table.h>

namespace tightrope {

/// "yeast-train.arff" goes with "yeast-train.xml", or with "yeast.xml". Empty if neither is a
/// Mulan file.
std::filesystem::path mulanFileBeside(const std::filesystem::path& data);

/// The names of the columns that held the training data's labels.
std::vector<std::string> labelColumnsOf(const DataSchema& training);

/// Sets the table's label columns; none if nothing says. Where the table or its training data has
/// no header, the columns first take the training data's names, by their places.
void findLabelColumns(Source& source, Table& table, const DataRequest& request);

} // namespace tightrope
