// LIBSVM's multi-label rows, "0,2 1:0.5 7:1", and the Extreme Classification Repository's form of
// them, which begins with its numbers of rows, features and labels.
#include <tightrope/core/limits.h>
#include <tightrope/core/words.h>
#include <tightrope/io/tables/table.h>

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>
#include <utility>

namespace tightrope {
namespace {

constexpr int mostNumberedLabels = 100'000;

struct SvmRow {
    std::string_view place;
    std::int64_t line = 0;
    std::vector<std::string_view> labels;
    std::vector<Feature> features; ///< Numbered as in the file.
};

struct SvmHeader {
    std::string_view place;
    std::int64_t rows = 0;
    std::int64_t features = 0;
    std::int64_t labels = 0;
};

/// A whole number of at least -1.
std::optional<int> svmLabelNumber(std::string_view text) {
    const double label = parseNumber(text).value_or(-2);
    return label >= -1 && label < INT_MAX && label == std::floor(label)
               ? std::optional(static_cast<int>(label))
               : std::nullopt;
}

std::optional<SvmHeader> readSvmHeader(std::string_view line) {
    SvmHeader header{line};
    for (std::int64_t* count : {&header.rows, &header.features, &header.labels}) {
        *count = parseInteger(takeWord(line)).value_or(-1);
        if (*count < 0) {
            return std::nullopt;
        }
    }
    return trimmed(line).empty() ? std::optional(header) : std::nullopt;
}

void readSvmRow(const Source& source, std::string_view text, SvmRow& row) {
    for (std::string_view word = takeWord(text); !word.empty(); word = takeWord(text)) {
        if (row.features.empty() && word.find(':') == std::string_view::npos) {
            for (const std::string_view label : split(word, ',')) {
                if (!label.empty()) {
                    row.labels.push_back(label);
                }
            }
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

class SvmReader {
public:
    SvmReader(Source& source, const DataRequest& request)
        : source_(source), training_(request.training),
          firstRevision_(followsFirstRevision(request)) {}

    LoadedData read() {
        readRows();
        if (header_) {
            checkHeader();
        }
        if (training_ != nullptr && !firstRevision_ && hasDummyLabels()) {
            source_.warn({}, "the labels are not of the training data's kind, so they are taken "
                             "as placeholders");
            for (SvmRow& row : rows_) {
                row.labels.clear();
            }
        }
        loaded_.schema.twoClass = isTwoClass();
        loaded_.data.sparse = true;
        loaded_.data.unlistedLabelsAreOff = true;
        nameLabels();
        chooseFirstIndex();
        loaded_.data.examples.reserve(rows_.size());
        for (SvmRow& row : rows_) {
            source_.reached(row.place);
            addExample(row);
        }
        return std::move(loaded_);
    }

private:
    void readRows() {
        const std::int64_t filledLines = checkRowCount(source_);
        rows_.reserve(filledLines);
        Lines lines(source_);
        for (std::string_view line; lines.next(line);) {
            const std::string_view text = trimmed(line.substr(0, line.find('#')));
            if (rows_.empty() && !header_) {
                header_ = readSvmHeader(text);
                if (header_) {
                    continue;
                }
            }
            // Where the header counts it, a blank line is a row with no labels and no features.
            const bool promised = header_ && !firstRevision_ && trimmed(line).empty() &&
                                  std::ssize(rows_) < std::min(header_->rows, 2 * filledLines);
            if (!text.empty() || (promised && (!line.empty() || header_->rows >= filledLines))) {
                readSvmRow(source_, text, rows_.emplace_back(SvmRow{line, lines.number(), {}, {}}));
            }
        }
        if (firstRevision_) {
            header_.reset();
        }
    }

    void checkHeader() const {
        if (header_->rows != std::ssize(rows_)) {
            source_.fail(header_->place, fmt::format("the header promises {}, but the file has {}",
                                                     counted(header_->rows, "row"), rows_.size()));
        }
        if (header_->features > limits::tableEntries || header_->labels > mostNumberedLabels) {
            source_.fail(header_->place,
                         fmt::format("the header is over the limit of {} features or {} labels",
                                     limits::tableEntries, mostNumberedLabels));
        }
        for (const SvmRow& row : rows_) {
            const auto check = [&](const char* what, int index, std::int64_t count) {
                if (index >= count) {
                    source_.fail(
                        row.place,
                        fmt::format("there is no {} {}: the header gives {}, counted from 0", what,
                                    index, count));
                }
            };
            check("feature", row.features.empty() ? -1 : row.features.back().column,
                  header_->features);
            for (const std::string_view label : row.labels) {
                check("label", svmLabelNumber(label).value_or(-1), header_->labels);
            }
        }
    }

    /// LIBSVM needs a label in new data too, and lets it be any number.
    bool hasDummyLabels() const {
        if (training_->format != "libsvm" ||
            std::ranges::any_of(rows_, [](const SvmRow& row) { return row.labels.size() != 1; })) {
            return false;
        }
        std::set<int> numbers;
        for (const SvmRow& row : rows_) {
            if (!parseNumber(row.labels[0]) && row.labels[0] != "?") {
                return false;
            }
            numbers.insert(svmLabelNumber(row.labels[0]).value_or(-2));
        }
        if (numbers.empty() || training_->twoClass) {
            return numbers.size() > numbers.count(-1) + numbers.count(1);
        }
        const bool zeros =
            numbers == std::set{0} && std::ranges::count(training_->labelNames, "0") == 0;
        const bool rowNumbers =
            numbers.size() == rows_.size() && numbers.size() > 10 * training_->labelNames.size();
        return *numbers.begin() < 0 || zeros || rowNumbers;
    }

    /// New data may hold only positive rows, or no labels at all.
    bool isTwoClass() const {
        const bool expected = training_ != nullptr && training_->twoClass;
        return std::ranges::any_of(rows_, [&](const SvmRow& row) {
            return expected ? !row.labels.empty()
                            : std::ranges::count(row.labels, -1, svmLabelNumber) > 0;
        });
    }

    std::set<int> labelsInUse() const {
        std::set<int> used;
        for (const SvmRow& row : rows_) {
            source_.reached(row.place);
            for (const std::string_view text : row.labels) {
                const auto label = svmLabelNumber(text);
                if (!label) {
                    source_.fail(text, fmt::format("expected INDEX:VALUE, or a label from 0 to {}; "
                                                   "found {}",
                                                   INT_MAX - 1, inQuotes(text)));
                }
                used.insert(*label);
            }
            if (loaded_.schema.twoClass &&
                (row.labels.size() != 1 || std::abs(*svmLabelNumber(row.labels[0])) != 1)) {
                source_.fail(row.place, "in data that has the label -1, every row needs -1 or +1");
            }
        }
        return used;
    }

    /// The labels are the numbers in use, after those of the training data. All the numbers from 0
    /// count if a header says so, or if they must match the labels of a table by their places.
    void nameLabels() {
        const std::set<int> used = labelsInUse();
        if (used.empty()) {
            return;
        }
        std::int64_t fromZero = header_ && training_ == nullptr ? header_->labels : 0;
        if (loaded_.schema.twoClass) {
            fromZero = training_ != nullptr
                           ? std::max<std::int64_t>(1, std::ssize(training_->labelNames))
                           : 1;
        } else if (training_ != nullptr && (firstRevision_ || training_->format != "libsvm")) {
            fromZero =
                std::max<std::int64_t>(*used.rbegin() + 1, std::ssize(training_->labelNames));
        } else if (training_ != nullptr) {
            for (const std::string& name : training_->labelNames) {
                labels_.add(name);
            }
        }
        for (int label = 0; label < std::min<std::int64_t>(fromZero, mostNumberedLabels + 1);
             ++label) {
            labels_.add(std::to_string(label));
        }
        for (auto label = used.begin(); label != used.end() && !loaded_.schema.twoClass; ++label) {
            labels_.add(std::to_string(*label));
        }
        if (labels_.size() > mostNumberedLabels) {
            source_.fail(
                {}, fmt::format("there are more labels than the limit of {}", mostNumberedLabels));
        }
        source_.checkEntries({}, labels_.size() * std::ssize(rows_),
                             fmt::format("{} examples of {} labels", rows_.size(), labels_.size()));
        loaded_.data.labelNames = labels_.names();
    }

    void chooseFirstIndex() {
        const auto zero = std::ranges::find_if(rows_, [](const SvmRow& row) {
            return !row.features.empty() && row.features[0].column == 0;
        });
        const int own = header_ || zero != rows_.end() ? 0 : 1;
        // A table's columns are matched by their places, whichever number the first one has here.
        const bool shared =
            training_ != nullptr && (training_->format == "libsvm" || firstRevision_);
        const int first = loaded_.schema.firstIndex = shared ? training_->firstIndex : own;
        if (zero != rows_.end() && first != 0) {
            source_.warn(zero->place, "the training data has no feature 0, so it has no weight; "
                                      "the other features keep their numbers");
        }
        if (header_) {
            loaded_.data.features.count = std::max(0, static_cast<int>(header_->features) - first);
        }
    }

    void addExample(SvmRow& row) {
        Dataset& data = loaded_.data;
        Example& example = data.examples.emplace_back(Example{.line = row.line});
        for (Feature& feature : row.features) {
            feature.column -= loaded_.schema.firstIndex;
            data.features.count = std::max(data.features.count, feature.column + 1);
        }
        std::erase_if(row.features, [](const Feature& feature) { return feature.column < 0; });
        example.nodes.addRow(std::exchange(row.features, {}));
        example.labels.resize(labels_.size());
        for (const std::string_view text : std::exchange(row.labels, {})) {
            const int label = *svmLabelNumber(text);
            if (loaded_.schema.twoClass) {
                example.labels[0] = label == 1 ? 1 : 0;
            } else {
                example.labels[labels_.find(std::to_string(label))] = 1;
            }
        }
    }

    Source& source_;
    const DataSchema* training_;
    bool firstRevision_;
    std::optional<SvmHeader> header_;
    std::vector<SvmRow> rows_;
    NameIndex labels_;
    LoadedData loaded_;
};

bool looksLikeLibsvm(std::string_view start) {
    int pairs = 0;
    for (int line = 0; line < 20; ++line) {
        std::string_view text = takeUntil(start, '\n');
        text = takeUntil(text, '#');
        const std::size_t colon = text.find(':');
        // A table of numbers and times of day has commas after a colon too.
        if (text.find_first_not_of("0123456789+-.,:eEqid \t") != std::string_view::npos ||
            text.find(',', colon) != std::string_view::npos) {
            return false;
        }
        pairs += colon != std::string_view::npos;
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
            .readData = [](Source& source, const DataRequest& request) {
                return SvmReader(source, request).read();
            }};
}

} // namespace tightrope
