#pragma once

#include <tightrope/io/formats.h>

namespace tightrope {

/// Multi-label data, with its labels last.
Written datasetAsCsv(const Dataset& data, char separator, const RunControl& control);

/// A row for each example of multi-label data, and otherwise for each item or node.
std::string predictionsAsCsv(const Dataset& data, const Predictions& predictions, char separator);

} // namespace tightrope
