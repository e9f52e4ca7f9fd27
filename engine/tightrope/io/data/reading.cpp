#include <tightrope/io/data/reading.h>

#include <tightrope/core/words.h>
#include <tightrope/io/data_summary.h>
#include <tightrope/io/text/digest.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tightrope {

LoadedData readRequested(Source& source, const DataRequest& request) {
    const Format& format = formatToRead(
        source, FileKind::Dataset, request.training != nullptr ? request.training->format : "");
    LoadedData loaded = source.at({}, [&] { return format.readData(source, request); });
    if (loaded.data.examples.empty()) {
        source.fail(source.end(), "the file holds no examples");
    }
    warnOfIdleChoices(source, format, request.options);
    loaded.data.name = source.path().string();
    validate(loaded.data);
    for (const std::string& warning : spellingWarnings(loaded.data)) {
        source.warn({}, warning);
    }
    loaded.schema.format = format.name;
    loaded.schema.encoding = request.options.encoding;
    loaded.schema.labelNames = loaded.data.labelNames;
    loaded.digest = digestOfBytes(source.text());
    loaded.warnings = source.warnings();
    return loaded;
}

void warnOfIdleChoices(Source& source, const Format& format, const DataOptions& options) {
    if (!format.table && (!options.labels.empty() || !options.labelColumns.empty() ||
                          !options.ignoredColumns.empty())) {
        source.warn({}, fmt::format("{} has no columns to choose, so the choice of labels and of "
                                    "columns to ignore has no effect",
                                    format.title));
    }
}

double featureValue(const Source& source, std::string_view text) {
    const auto value = parseNumber(text);
    if (!value || !std::isfinite(*value)) {
        source.fail(text, fmt::format("{} is not a finite number{}", inQuotes(text),
                                      text.find(',') != std::string_view::npos
                                          ? "; this format needs a decimal point"
                                          : ""));
    }
    return *value;
}

std::string columnName(const FeatureColumns& columns, int column) {
    return columns.names.empty() ? std::to_string(column + 1) : columns.names[column];
}

void dropUnknownLabels(Example& example) {
    if (std::ranges::count(example.labels, unknownLabel) == std::ssize(example.labels)) {
        example.labels.clear();
    }
}

std::string_view checkedField(std::string_view text) {
    if (text.find_first_of("\t\r\n") != std::string_view::npos) {
        throw Error(
            fmt::format("this format cannot hold the tab or line break in {}", inQuotes(text)));
    }
    return text;
}

} // namespace tightrope
