#pragma once

#include <tightrope/io/data_files.h>

/// Reads the data that a trained model is to label.
namespace tightrope {

/// What becomes of a table's label columns, of which any may be missing.
enum class LabelReading {
    PassedOver,
    ReadIfSound, ///< If they hold what no label can, they are passed over with a warning.
    Read,
};

struct NewDataRequest {
    const DataSchema& training;
    DataOptions options; ///< As for readDatasetLike().
    LabelReading labels = LabelReading::PassedOver;
    bool isPlainText = false; ///< Even if the file could pass for columns.
    /// For a parser: its treebank, from which plain words get their parts of speech, or null if
    /// that is gone.
    std::function<std::shared_ptr<const Dataset>()> treebank;
};

/// As readDatasetLike(). For a model of words, running text is read as a sentence on each line.
LoadedData readNewData(const std::filesystem::path& path, const NewDataRequest& request,
                       const RunControl& control = {});
/// The same for running text that is in no file.
LoadedData readTypedText(std::string text, const NewDataRequest& request,
                         const RunControl& control = {});

/// Whether a model of such data reads words, and so takes plain text.
bool takesPlainText(const DataSchema& training);

} // namespace tightrope
