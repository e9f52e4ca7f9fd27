#include <tightrope/io/data/reading.h>

#include <tightrope/core/words.h>
#include <tightrope/io/data_summary.h>
#include <tightrope/io/text/digest.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tightrope {

namespace {

bool choosesConllColumns(const DataOptions& options) {
    return options.wordColumn != 0 || options.labelColumn != 0;
}

bool choosesLabels(const DataOptions& options) {
    return !options.labels.empty() || !options.labelColumns.empty();
}

} // namespace

const Format& formatRequested(const Source& source, FileKind kind, const DataRequest& request) {
    const std::string_view start = telltaleStart(source.text());
    const auto fits = [&](std::string_view name) { return findFormat(name)->recognises(start); };
    const DataSchema* training = request.training;
    const std::string_view likely = training != nullptr ? std::string_view(training->format)
                                    : !choosesConllColumns(request.options) ? ""
                                    : fits("conllu")                        ? "conllu"
                                                                            : "conll";
    const Format& format = formatToRead(source, kind, likely);
    const Format* expected = findFormat(likely);
    const bool tableWanted = expected != nullptr ? expected->table : choosesLabels(request.options);
    // Tagged sentences have tabs, and so are often named .tsv.
    if (format.name == "tsv" && !tableWanted) {
        if (expected != nullptr && expected->writePredictions != nullptr) {
            return *expected;
        }
        return fits("conllu")  ? *findFormat("conllu")
               : fits("conll") ? *findFormat("conll")
                               : format;
    }
    const bool guessed = formatByExtension(source.path()) == nullptr;
    return format.name == "conll" && guessed && tableWanted && fits("csv") ? *findFormat("csv")
                                                                           : format;
}

LoadedData readRequested(Source& source, const DataRequest& request) {
    const Format& format = formatRequested(source, FileKind::Dataset, request);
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
    loaded.schema.readerRevision = latestReaderRevision;
    loaded.schema.encoding = request.options.encoding;
    loaded.schema.labelNames = loaded.data.labelNames;
    loaded.digest = digestOfBytes(source.text());
    loaded.warnings = source.warnings();
    return loaded;
}

void warnOfIdleChoices(Source& source, const Format& format, const DataOptions& options) {
    const auto warnIf = [&](bool idle, std::string_view option) {
        if (idle) {
            source.warn({}, fmt::format("{} has no effect on {}", option, format.title));
        }
    };
    warnIf(!format.table && choosesLabels(options), "the choice of labels");
    warnIf(!format.table && format.name != "conll" && !options.ignoredColumns.empty(),
           "the choice of columns to ignore");
    warnIf(!format.table && !options.keptColumns.empty(), "the choice of columns to keep");
    warnIf(!format.name.starts_with("conll") && choosesConllColumns(options),
           "a word column or a label column");
}

std::string_view telltaleStart(std::string_view text) {
    return text.size() < telltaleBytes
               ? text
               : text.substr(0, std::min(text.rfind('\n', telltaleBytes), telltaleBytes));
}

std::optional<double> parseDataNumber(std::string_view text) {
    if (const auto number = parseNumber(text)) {
        return number;
    }
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double unchanged = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), unchanged);
    if (error != std::errc::result_out_of_range || end != text.data() + text.size()) {
        return std::nullopt;
    }
    const std::size_t exponent = text.find_first_of("eE");
    const bool tiny = exponent != std::string_view::npos
                          ? text[exponent + 1] == '-'
                          : text.find('.') < text.find_first_of("123456789");
    return tiny ? 0 : INFINITY;
}

double featureValue(const Source& source, std::string_view text) {
    const auto value = parseDataNumber(text);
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
