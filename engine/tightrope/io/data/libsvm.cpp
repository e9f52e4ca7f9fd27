// LIBSVM's multi-label rows: "0,2 1:0.5 7:1".
#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

constexpr int mostNumberedLabels = 100'000;

struct SvmRow {
    std::string_view place;
    std::int64_t line = 0;
    std::vector<int> labels;
    std::vector<Feature> features; ///< Numbered as in the file.
};

void readSvmLabels(const Source& source, std::string_view word, SvmRow& row) {
    while (!word.empty()) {
        const std::string_view text = takeUntil(word, ',');
        if (text.empty()) {
            continue;
        }
        const double label = parseNumber(text).value_or(-2);
        if (!(label >= -1 && label < mostNumberedLabels) || label != static_cast<int>(label)) {
            source.fail(text, fmt::format("expected INDEX:VALUE, or a label from 0 to {}; found {}",
                                          mostNumberedLabels - 1, inQuotes(text)));
        }
        row.labels.push_back(static_cast<int>(label));
    }
}

void readSvmRow(const Source& source, std::string_view text, SvmRow& row) {
    for (std::string_view word = takeWord(text); !word.empty(); word = takeWord(text)) {
        if (row.features.empty() && word.find(':') == std::string_view::npos) {
            readSvmLabels(source, word, row);
        } else if (!word.starts_with("qid:")) {
            std::string_view value = word;
            const std::int64_t index = parseInteger(takeUntil(value, ':')).value_or(-1);
            if (index < 0 || value.empty()) {
                source.fail(word, "expected INDEX:VALUE, found " + inQuotes(word));
            }
            if (index > limits::tableEntries) {
                source.fail(word, fmt::format("feature {} is over the limit of {}", index,
                                              limits::tableEntries));
            }
            row.features.push_back({static_cast<int>(index), featureValue(source, value)});
        }
    }
    std::ranges::sort(row.features, {}, &Feature::column);
    if (const auto twice = std::ranges::adjacent_find(row.features, {}, &Feature::column);
        twice != row.features.end()) {
        source.fail(row.place, fmt::format("feature {} is given twice", twice->column));
    }
}

std::vector<SvmRow> readSvmRows(Source& source) {
    std::vector<SvmRow> rows;
    Lines lines(source);
    for (std::string_view line; lines.next(line);) {
        const std::string_view text = trimmed(line.substr(0, line.find('#')));
        // The extreme classification sets begin with their numbers of rows, features and labels.
        const bool sizes = rows.empty() && text.find_first_of(":,") == std::string_view::npos &&
                           split(text, ' ').size() == 3;
        if (!text.empty() && !sizes) {
            readSvmRow(source, text, rows.emplace_back(SvmRow{line, lines.number(), {}, {}}));
        }
    }
    return rows;
}

/// New data may hold only positive rows, or no labels at all.
bool isTwoClass(const std::vector<SvmRow>& rows, const DataSchema* training) {
    const bool expected = training != nullptr && training->twoClass;
    return std::ranges::any_of(rows, [&](const SvmRow& row) {
        return expected ? !row.labels.empty() : std::ranges::count(row.labels, -1) > 0;
    });
}

/// Returns how many labels there are.
int renumberSvmLabels(const Source& source, std::vector<SvmRow>& rows, const DataSchema* training,
                      bool twoClass) {
    int count = twoClass ? 1 : 0;
    for (SvmRow& row : rows) {
        if (twoClass && row.labels != std::vector{-1} && row.labels != std::vector{1}) {
            source.fail(row.place, "in data that has the label -1, every row needs -1 or +1");
        }
        if (twoClass) {
            row.labels.assign(row.labels[0] == 1 ? 1 : 0, 0);
        }
        count = row.labels.empty() ? count : std::max(count, std::ranges::max(row.labels) + 1);
    }
    if (count > 0 && training != nullptr) {
        count = std::max(count, static_cast<int>(training->labelNames.size()));
    }
    source.checkEntries({}, count * std::ssize(rows),
                        fmt::format("{} examples of {} labels", rows.size(), count));
    return count;
}

LoadedData readLibsvm(Source& source, const DataRequest& request) {
    std::vector<SvmRow> rows = readSvmRows(source);
    LoadedData loaded;
    const auto zero = std::ranges::find_if(rows, [](const SvmRow& row) {
        return !row.features.empty() && row.features[0].column == 0;
    });
    int& first = loaded.schema.firstIndex;
    first = request.training != nullptr ? request.training->firstIndex : zero == rows.end();
    if (zero != rows.end() && first != 0) {
        source.fail(zero->place, "there is a feature 0, but the training data counts from 1");
    }
    Dataset& data = loaded.data;
    data.sparse = true;
    loaded.schema.twoClass = isTwoClass(rows, request.training);
    const int labels = renumberSvmLabels(source, rows, request.training, loaded.schema.twoClass);
    for (int label = 0; label < labels; ++label) {
        data.labelNames.push_back(std::to_string(label));
    }
    for (SvmRow& row : rows) {
        Example& example = data.examples.emplace_back(Example{.line = row.line});
        for (Feature& feature : row.features) {
            feature.column -= first;
            data.features.count = std::max(data.features.count, feature.column + 1);
        }
        example.nodes.addRow(std::exchange(row.features, {}));
        example.labels.resize(labels);
        for (const int label : row.labels) {
            example.labels[label] = 1;
        }
    }
    return loaded;
}

bool looksLikeLibsvm(std::string_view start) {
    int pairs = 0;
    for (int line = 0; line < 20; ++line) {
        std::string_view text = takeUntil(start, '\n');
        text = takeUntil(text, '#');
        if (text.find_first_not_of("0123456789+-.,:eEqid \t") != std::string_view::npos) {
            return false;
        }
        pairs += text.find(':') != std::string_view::npos;
    }
    return pairs > 0;
}

} // namespace

Format libsvmFormat() {
    return {.name = "libsvm",
            .title = "LIBSVM",
            .kind = FileKind::Dataset,
            .extensions = {".svm", ".libsvm", ".svmlight"},
            .recognises = looksLikeLibsvm,
            .readData = readLibsvm};
}

} // namespace tightrope
