#pragma once

#include <tightrope/io/data/name_index.h>
#include <tightrope/io/data_files.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/text/source.h>

/// What the readers and writers of datasets have in common.
namespace tightrope {

struct DataPreview;

struct DataRequest {
    DataOptions options;
    const DataSchema* training = nullptr; ///< If there is one, it outranks the options.
    DataPreview* preview = nullptr;       ///< A table fills in its columns and first rows.
};

/// Where a file could be a table or tagged sentences, the options and the training data decide.
const Format& formatRequested(const Source& source, FileKind kind, const DataRequest& request);

/// Reads in whatever format the file has, and checks the result.
LoadedData readRequested(Source& source, const DataRequest& request);

/// Warns of options that choose columns which the format does not have.
void warnOfIdleChoices(Source& source, const Format& format, const DataOptions& options);

/// The first lines of a text, by which its format is recognised.
std::string_view telltaleStart(std::string_view text);
inline constexpr std::size_t telltaleBytes = 1 << 16;

inline constexpr std::size_t previewRows = 50;

/// As parseNumber(), but a number too small for a double is 0, and one too large is infinite.
std::optional<double> parseDataNumber(std::string_view text);
/// A feature's value, which must be a finite number.
double featureValue(const Source& source, std::string_view text);
/// The name of a column, or its number from 1 if columns have no names.
std::string columnName(const FeatureColumns& columns, int column);
/// An example none of whose labels is known is unlabelled.
void dropUnknownLabels(Example& example);

/// Throws Error unless the text can stand between tabs on one line.
std::string_view checkedField(std::string_view text);

} // namespace tightrope
