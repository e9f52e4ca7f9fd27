#include <tightrope/io/tables/label_columns.h>

#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/io/text/compression.h>
#include <tightrope/io/text/encoding.h>

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <fstream>
#include <numeric>

namespace tightrope {
namespace {

std::string_view withoutXmlPrefix(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

/// Mulan's labels may nest, to form a hierarchy.
void collectMulanLabels(const Source& source, const pugi::xml_node& parent, int depth,
                        std::vector<std::string>& names) {
    if (depth > limits::nesting) {
        source.fail({}, fmt::format("labels nest deeper than the limit of {}", limits::nesting));
    }
    for (const pugi::xml_node& child : parent.children()) {
        if (withoutXmlPrefix(child.name()) == "label") {
            names.emplace_back(trimmed(child.attribute("name").value()));
            collectMulanLabels(source, child, depth + 1, names);
        }
    }
}

std::vector<std::string> readMulanLabels(const std::filesystem::path& path,
                                         const DataOptions& options) {
    std::string bytes = decompressed(path.string(), readBytes(path), {});
    pugi::xml_document document;
    document.load_buffer(bytes.data(), bytes.size(), pugi::parse_declaration, pugi::encoding_utf8);
    const std::string declared = document.child("xml").attribute("encoding").value();
    const std::string encoding = isUtf8Text(bytes)          ? ""
                                 : options.encoding.empty() ? declared
                                                            : options.encoding;
    const Source source(path, std::move(bytes), {}, encoding);
    const auto parsed = document.load_buffer(source.text().data(), source.text().size(),
                                             pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
        source.fail(
            source.text().substr(std::min<std::size_t>(parsed.offset, source.text().size())),
            "this is not valid XML: " + asciiLowerCase(parsed.description()));
    }
    std::vector<std::string> names;
    collectMulanLabels(source, document.document_element(), 1, names);
    return names;
}

/// Other programs leave XML files too. The start of one is enough to show its root.
bool isMulanFile(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (!is_regular_file(path, unreadable)) {
        return false;
    }
    std::string start(1 << 16, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(start.data(), std::ssize(start));
    pugi::xml_document document;
    document.load_buffer(start.data(), static_cast<std::size_t>(file.gcount()));
    return withoutXmlPrefix(document.document_element().name()) == "labels";
}

void nameColumnsByPlace(const Source& source, Table& table, const DataSchema& training) {
    std::vector<std::string> names = training.table.columnNames;
    if (table.columns.size() != names.size()) {
        NameIndex labels;
        for (const std::string& label : labelColumnsOf(training)) {
            labels.add(label);
        }
        std::erase_if(names, [&](const std::string& name) { return labels.find(name) >= 0; });
    }
    if (table.columns.size() != names.size()) {
        source.fail(
            {},
            fmt::format("the {} has no header with names, so columns are matched by their places; "
                        "there are {}, and training had {}, or {} without its labels",
                        table.schema.hasHeader ? "training data" : "table", table.columns.size(),
                        training.table.columnNames.size(), names.size()));
    }
    for (std::size_t index = 0; index < names.size(); ++index) {
        table.columns[index].name = std::move(names[index]);
    }
}

class LabelFinder {
public:
    LabelFinder(Source& source, const Table& table) : source_(source), table_(table) {
        for (const TableColumn& column : table.columns) {
            stopReadingIfAsked(source);
            columns_.add(column.name);
        }
    }

    bool hasAny(const std::vector<std::string>& names) const {
        return std::ranges::any_of(names,
                                   [&](const auto& name) { return columns_.find(name) >= 0; });
    }

    std::vector<int> named(const std::vector<std::string>& names, std::string_view by) const {
        std::vector<int> found;
        for (const std::string& name : names) {
            found.push_back(columns_.find(name));
            if (found.back() < 0) {
                source_.fail({},
                             fmt::format("there is no column {}, which {}", inQuotes(name), by));
            }
        }
        std::ranges::sort(found);
        found.erase(std::ranges::unique(found).begin(), found.end());
        return found;
    }

    std::vector<int> atAnEnd(std::int64_t count) const {
        if (count == 0 || count > columns_.size() || count < -columns_.size()) {
            source_.fail({},
                         fmt::format("the number of labels is given as {}, but the table has {}",
                                     count, counted(columns_.size(), "column")));
        }
        std::vector<int> found(std::abs(count));
        std::iota(found.begin(), found.end(), count > 0 ? 0 : columns_.size() + count);
        return found;
    }

    std::vector<int> asInTraining(const DataSchema& training, bool needsAll) const {
        std::vector<std::string> labels = labelColumnsOf(training);
        if (!table_.schema.hasHeader && training.table.columnNames.empty()) {
            if (columns_.size() == training.columns - std::ssize(labels)) {
                return {};
            }
            if (columns_.size() != training.columns || !hasAny(labels)) {
                source_.fail({}, fmt::format("the table has no header, so its {} cannot be matched "
                                             "with those of the training data",
                                             counted(columns_.size(), "column")));
            }
        }
        std::erase_if(labels,
                      [&](const auto& name) { return !needsAll && columns_.find(name) < 0; });
        return hasAny(labels) ? named(labels, "is a label in the training data")
                              : std::vector<int>();
    }

    std::vector<int> asGiven(const DataOptions& options) const {
        const std::string& labels = options.labels;
        if (const auto count = parseInteger(labels)) {
            return atAnEnd(*count);
        }
        if (asciiLowerCase(withoutCompression(labels).native()).ends_with(".xml")) {
            const auto names = readMulanLabels(labels, options);
            if (names.empty()) {
                throw Error(labels, 0, "the file names no labels, as <label name=\"...\"> would");
            }
            return named(names, labels + " names as a label");
        }
        // A name may hold commas itself, so each is the longest run of pieces that names a column.
        std::vector<std::string> names;
        for (std::string_view rest = labels; !rest.empty();) {
            std::size_t length = std::min(rest.find(','), rest.size());
            for (std::size_t end = length; end < rest.size();) {
                end = std::min(rest.find(',', end + 1), rest.size());
                length = columns_.find(trimmed(rest.substr(0, end))) >= 0 ? end : length;
            }
            names.emplace_back(trimmed(rest.substr(0, length)));
            rest.remove_prefix(std::min(length + 1, rest.size()));
        }
        return named(names, "was given as a label");
    }

    std::vector<int> asFound(const DataOptions& options) const {
        if (const auto beside = mulanFileBeside(source_.path()); !beside.empty()) {
            if (const auto names = readMulanLabels(beside, options); hasAny(names)) {
                return named(names, beside.string() + " names as a label");
            }
        }
        return table_.statedLabels != 0 ? atAnEnd(table_.statedLabels) : std::vector<int>();
    }

private:
    Source& source_;
    const Table& table_;
    NameIndex columns_;
};

} // namespace

std::vector<std::string> labelColumnsOf(const DataSchema& training) {
    return training.table.listColumn.empty() ? training.labelNames
                                             : std::vector{training.table.listColumn};
}

std::filesystem::path mulanFileBeside(const std::filesystem::path& data) {
    for (std::string stem = plainName(data); !stem.empty();) {
        if (auto path = data.parent_path() / (stem + ".xml"); isMulanFile(path)) {
            return path;
        }
        const std::size_t cut = stem.find_last_of("-_. ");
        stem.resize(cut == std::string::npos ? 0 : cut);
    }
    return {};
}

void findLabelColumns(Source& source, Table& table, const DataRequest& request) {
    if (const DataSchema* training = request.training) {
        const std::vector<std::string>& names = training->table.columnNames;
        // pandas' numbers are no names: they start again for each array that was joined.
        const bool numbered = std::ranges::count(names, "0") > 0 &&
                              std::ranges::all_of(names, [](std::string_view name) {
                                  return parseInteger(takeWord(name)).has_value();
                              });
        if (!names.empty() && (numbered || !table.schema.hasHeader || !training->table.hasHeader)) {
            nameColumnsByPlace(source, table, *training);
        }
        const bool needsAll = request.options.readsLabels && request.options.needsEveryLabel;
        table.labelColumns = LabelFinder(source, table).asInTraining(*training, needsAll);
        return;
    }
    const LabelFinder finder(source, table);
    const DataOptions& options = request.options;
    finder.named(options.ignoredColumns, "was to be ignored");
    finder.named(options.keptColumns, "was to be kept");
    table.labelColumns = !options.labelColumns.empty()
                             ? finder.named(options.labelColumns, "was given as a label")
                         : options.labels.empty() ? finder.asFound(options)
                                                  : finder.asGiven(options);
}

} // namespace tightrope
