#include <tightrope/io/data/reading.h>

#include <tightrope/io/text/digest.h>
#include <tightrope/io/text/words.h>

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
    const bool table = loaded.data.kind == DataKind::MultiLabel && loaded.schema.columns > 0;
    if (!table && request.options != DataOptions()) {
        source.warn({}, fmt::format("{} has no columns to choose, so the choice of labels and of "
                                    "columns to ignore has no effect",
                                    format.title));
    }
    loaded.data.name = source.path().string();
    validate(loaded.data);
    loaded.schema.format = format.name;
    loaded.schema.labelNames = loaded.data.labelNames;
    loaded.digest = digestOfBytes(source.text());
    loaded.warnings = source.warnings();
    return loaded;
}

int NameIndex::add(std::string_view name) {
    if (const int index = find(name); index >= 0) {
        return index;
    }
    indices_.emplace(name, size());
    names_.emplace_back(name);
    return size() - 1;
}

int NameIndex::find(std::string_view name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? -1 : found->second;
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

bool nextBlock(Lines& lines, Block& block) {
    block.lines.clear();
    for (std::string_view line; lines.next(line);) {
        if (!trimmed(line).empty()) {
            block.line = block.lines.empty() ? lines.number() : block.line;
            block.lines.push_back(line);
        } else if (!block.lines.empty()) {
            break;
        }
    }
    return !block.lines.empty();
}

std::string_view checkedField(std::string_view text) {
    if (text.find_first_of("\t\r\n") != std::string_view::npos) {
        throw Error(
            fmt::format("this format cannot hold the tab or line break in {}", inQuotes(text)));
    }
    return text;
}

} // namespace tightrope
