#pragma once

#include <tightrope/io/data_files.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/text/source.h>

#include <unordered_map>

/// What the readers and writers of datasets have in common.
namespace tightrope {

struct DataPreview;

struct DataRequest {
    DataOptions options;
    const DataSchema* training = nullptr; ///< If there is one, it outranks the options.
    DataPreview* preview = nullptr;       ///< A table fills in its columns and first rows.
};

/// Reads in whatever format the file has, and checks the result.
LoadedData readRequested(Source& source, const DataRequest& request);

inline constexpr std::size_t previewRows = 50;

/// Numbers names in the order that they first appear.
class NameIndex {
public:
    int add(std::string_view name);
    /// -1 if it was never added.
    int find(std::string_view name) const;
    int size() const { return static_cast<int>(names_.size()); }
    const std::vector<std::string>& names() const { return names_; }
    FeatureColumns columns() const { return {size(), names_}; }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    std::unordered_map<std::string, int, Hash, std::equal_to<>> indices_;
    std::vector<std::string> names_;
};

/// A feature's value, which must be a finite number.
double featureValue(const Source& source, std::string_view text);
/// The name of a column, or its number from 1 if columns have no names.
std::string columnName(const FeatureColumns& columns, int column);
/// An example none of whose labels is known is unlabelled.
void dropUnknownLabels(Example& example);

/// The lines between two that hold only white space.
struct Block {
    std::int64_t line = 0;
    std::vector<std::string_view> lines;

    std::string_view text() const { return {lines.front().begin(), lines.back().end()}; }
};
bool nextBlock(Lines& lines, Block& block);

/// Throws Error unless the text can stand between tabs on one line.
std::string_view checkedField(std::string_view text);

} // namespace tightrope
