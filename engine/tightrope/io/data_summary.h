#pragma once

#include <tightrope/io/data_files.h>

/// What `tightrope info` and the import dialog show.
namespace tightrope {

struct ColumnSummary {
    std::string name;
    std::int64_t nonZero = 0;
    std::int64_t missing = 0;
    /// Over the values that are not missing; NaN if all are. The deviation is the population's.
    double least = 0;
    double most = 0;
    double mean = 0;
    double deviation = 0;
};

struct LabelSummary {
    std::string name;
    std::int64_t count = 0; ///< The examples where it is on, or the nodes that have it.
};

struct DataSummary {
    int examples = 0;
    int labelledExamples = 0;
    std::int64_t rows = 0; ///< The examples of multi-label data; otherwise items or nodes.
    std::int64_t edges = 0;
    int features = 0;
    /// Numbered columns that are 0 throughout are left out, and so are any past the first 10,000.
    std::vector<ColumnSummary> columns;
    std::vector<LabelSummary> labels;
    /// About constant columns, identifiers, and labels that training never sees.
    std::vector<std::string> warnings;
};

/// Summarises `train`; `test` adds only to the warnings.
DataSummary summarise(const Dataset& train, const Dataset* test = nullptr);

/// About names that differ only in case, width or a final full stop. Every reader gives these.
std::vector<std::string> spellingWarnings(const Dataset& data);

struct PreviewColumn {
    enum class Role { Feature, Label, Ignored };

    std::string name;
    std::string type; ///< "number", "true or false", "category" or "text".
    Role role = Role::Feature;
    bool canBeLabel = false;
};

struct DataPreview {
    std::string format; ///< Its title.
    DataKind kind = DataKind::MultiLabel;
    DataSchema schema;
    /// Whether it is a table, whose columns DataOptions can make labels or ignore.
    bool hasChoices = false;
    std::vector<PreviewColumn> columns;
    std::vector<std::vector<std::string>> rows; ///< The first few, with a cell for each column.
    DataSummary summary;
    std::vector<std::string> warnings; ///< The readers' and the summary's.
};

/// Reads the whole of `train`, and of `test` unless that path is empty.
DataPreview previewData(const std::filesystem::path& train, const std::filesystem::path& test,
                        const DataOptions& options = {}, const RunControl& control = {});

} // namespace tightrope
