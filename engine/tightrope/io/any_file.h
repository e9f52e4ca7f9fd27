#pragma once

#include <tightrope/io/data_files.h>
#include <tightrope/io/model_files.h>

#include <variant>

namespace tightrope {

/// Reads a model or a dataset, whichever the file holds. It is read once, so it may be a pipe.
std::variant<LoadedModel, LoadedData> readModelOrData(const std::filesystem::path& path,
                                                      const DataOptions& options = {},
                                                      const RunControl& control = {});

} // namespace tightrope
