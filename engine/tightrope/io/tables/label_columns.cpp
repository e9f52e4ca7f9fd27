#include <tightrope/io/tables/label_columns.h>

#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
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

std::vector<std::string> readMulanLabels(const std::filesystem::path& path) {
    const Source source(path);
    pugi::xml_document document;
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

class LabelFinder {
public:
    LabelFinder(Source& source, const Table& table) : source_(source), table_(table) {
        for (const TableColumn& column : table.columns) {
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

    std::vector<int> asInTraining(const DataSchema& training) const {
        const auto unlabelled = training.columns - std::ssize(training.labelNames);
        if (!table_.hasHeader && columns_.size() == unlabelled) {
            return {};
        }
        if (!table_.hasHeader &&
            (columns_.size() != training.columns || !hasAny(training.labelNames))) {
            source_.fail({},
                         fmt::format("the table has no header, so its {} cannot be matched with "
                                     "those of the training data",
                                     counted(columns_.size(), "column")));
        }
        return hasAny(training.labelNames)
                   ? named(training.labelNames, "is a label in the training data")
                   : std::vector<int>();
    }

    std::vector<int> asGiven(const std::string& labels) const {
        if (const auto count = parseInteger(labels)) {
            return atAnEnd(*count);
        }
        if (const std::string lower = asciiLowerCase(labels);
            lower.ends_with(".xml") || lower.ends_with(".xml.gz")) {
            const auto names = readMulanLabels(labels);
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

    std::vector<int> asFound() const {
        if (const auto beside = mulanFileBeside(source_.path()); !beside.empty()) {
            if (const auto names = readMulanLabels(beside); hasAny(names)) {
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

std::filesystem::path mulanFileBeside(const std::filesystem::path& data) {
    for (std::string stem = plainName(data); !stem.empty();) {
        std::error_code unreadable;
        if (auto path = data.parent_path() / (stem + ".xml"); is_regular_file(path, unreadable)) {
            return path;
        }
        const std::size_t cut = stem.find_last_of("-_. ");
        stem.resize(cut == std::string::npos ? 0 : cut);
    }
    return {};
}

std::vector<int> findLabelColumns(Source& source, const Table& table, const DataRequest& request) {
    const LabelFinder finder(source, table);
    const DataOptions& options = request.options;
    if (request.training != nullptr) {
        return finder.asInTraining(*request.training);
    }
    finder.named(options.ignoredColumns, "was to be ignored");
    if (!options.labelColumns.empty()) {
        return finder.named(options.labelColumns, "was given as a label");
    }
    return options.labels.empty() ? finder.asFound() : finder.asGiven(options.labels);
}

} // namespace tightrope
