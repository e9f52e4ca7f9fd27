#include <tightrope/io/data_files.h>

#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/io/tables/csv_export.h>
#include <tightrope/io/text/compression.h>
#include <tightrope/io/text/encoding.h>
#include <tightrope/io/text/output_file.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

bool needsColumns(const PredictionRequest& request) {
    return request.scores || request.best > 0;
}

} // namespace

LoadedData readDataset(const std::filesystem::path& path, const DataOptions& options,
                       const RunControl& control) {
    Source source(path, control, options.encoding);
    return readRequested(source, {.options = options});
}

LoadedData readDatasetLike(const std::filesystem::path& path, const DataSchema& training,
                           const RunControl& control, const DataOptions& options) {
    std::string bytes = decompressed(path.string(), readBytes(path, control), control);
    const std::string& encoding = encodingLike(bytes, training, options);
    Source source(path, std::move(bytes), control, encoding);
    return readRequested(source, {.options = options, .training = &training});
}

const std::string& encodingLike(std::string_view bytes, const DataSchema& training,
                                const DataOptions& options) {
    const bool inherits =
        options.encoding.empty() && !training.encoding.empty() && !isUtf8Text(bytes);
    return inherits ? training.encoding : options.encoding;
}

std::vector<std::string> writeDataset(const std::filesystem::path& path, const Dataset& data,
                                      const RunControl& control) {
    const Format& format = formatToWrite(path, FileKind::Dataset);
    Written written;
    try {
        written = format.writeData(data, control);
    } catch (const Error& error) {
        throw Error(path.string(), 0, error.cause(), error.kind());
    }
    writeFile(path, written.text, control);
    return written.warnings;
}

std::string formatPredictions(const LoadedData& data, const Predictions& predictions,
                              std::string_view format) {
    if (std::ssize(predictions.examples) != data.data.size()) {
        throw Error("there must be one prediction for each example");
    }
    const Format* own = findFormat(data.schema.format);
    const bool keepsOwn = own != nullptr && own->writePredictions != nullptr;
    if (keepsOwn && (format.empty() ? !needsColumns(predictions.request) : format == own->name)) {
        return own->writePredictions(data, predictions);
    }
    if (!format.empty() && format != "csv" && format != "tsv") {
        throw Error(fmt::format("predictions for this data can be written as CSV{}, not as {}",
                                keepsOwn ? fmt::format(" or {}", own->title) : "", format));
    }
    return predictionsAsCsv(data.data, predictions, format == "tsv" ? '\t' : ',');
}

std::vector<std::string> writePredictions(const std::filesystem::path& path, const LoadedData& data,
                                          const Predictions& predictions) {
    const Format* named = formatByExtension(path);
    // A treebank that was named .conll, or sentences named .tsv, go back under such a name.
    const Format* read = findFormat(data.schema.format);
    const bool own = read != nullptr && read->writePredictions != nullptr &&
                     (named == nullptr || named == formatByExtension(data.data.name));
    const Format* format = own ? read : named;
    writeFile(path, formatPredictions(data, predictions, format != nullptr ? format->name : ""));
    if (format != nullptr && format->writePredictions != nullptr &&
        needsColumns(predictions.request)) {
        return {fmt::format("{}: {} has no room for scores or the best labellings; a .csv file has",
                            path.string(), format->title)};
    }
    return {};
}

} // namespace tightrope
