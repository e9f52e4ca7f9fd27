#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/io/data_options.h>
#include <tightrope/structured/dataset.h>

#include <filesystem>

/// Readers throw Error with the file, the line and the cause; one that is told to stop throws it
/// too. Warnings are ready to show.
namespace tightrope {

struct LoadedData {
    Dataset data; ///< Unlabelled if nothing says which columns are labels.
    DataSchema schema;
    std::string
        digest; ///< Of the text, so compression, the encoding and line ends do not change it.
    std::vector<std::string> warnings;
};

LoadedData readDataset(const std::filesystem::path& path, const DataOptions& options = {},
                       const RunControl& control = {});

/// Reads test data or new data as the training data was read. Its labels may be absent. Of
/// `options`, the encoding, `readsLabels` and a CoNLL file's columns count. Without an encoding
/// there, a file that is not UTF-8 is in that of the training data.
LoadedData readDatasetLike(const std::filesystem::path& path, const DataSchema& training,
                           const RunControl& control = {}, const DataOptions& options = {});

/// The encoding in which readDatasetLike() reads these bytes.
const std::string& encodingLike(std::string_view bytes, const DataSchema& training,
                                const DataOptions& options);

/// The extension picks the format. Refuses data that the format cannot hold, and returns warnings.
std::vector<std::string> writeDataset(const std::filesystem::path& path, const Dataset& data,
                                      const RunControl& control = {});

/// The data with predicted labels or heads, and each example's distance bounds
/// where the format has room. `format` is "csv", or the data's own; empty means its own if that
/// can be written and no scores or best labellings were asked for, and otherwise CSV.
std::string formatPredictions(const LoadedData& data, const Predictions& predictions,
                              std::string_view format = {});
/// The same, into a file: CSV if its name ends in .csv or .tsv. Returns warnings.
std::vector<std::string> writePredictions(const std::filesystem::path& path, const LoadedData& data,
                                          const Predictions& predictions);

} // namespace tightrope
