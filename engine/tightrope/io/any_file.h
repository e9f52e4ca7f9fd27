#pragma once

#include <tightrope/io/data_files.h>
#include <tightrope/io/model_files.h>

#include <variant>

namespace tightrope {

/// Reads a model or a dataset, whichever the file holds. It is read once, so it may be a pipe.
std::variant<LoadedModel, LoadedData> readModelOrData(const std::filesystem::path& path,
                                                      const DataOptions& options = {},
                                                      const RunControl& control = {});

/// For choosing an encoding after an EncodingError (io/text/encoding.h): a few lines of the file,
/// from the first that is not UTF-8. U+FFFD stands for each byte that `encoding` cannot read.
std::string previewEncoding(const std::filesystem::path& path, const std::string& encoding,
                            const RunControl& control = {});

} // namespace tightrope
