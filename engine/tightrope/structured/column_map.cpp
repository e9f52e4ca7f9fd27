#include <tightrope/structured/column_map.h>

#include <tightrope/core/error.h>
#include <tightrope/core/limits.h>
#include <tightrope/structured/graph_set.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

namespace tightrope {
namespace {

/// Beyond this many columns, those that training never sets get no weights.
constexpr int widestKeptWhole = 1 << 16;
/// Squares and sums of larger features would overflow.
constexpr double largestFeature = 1e100;
/// A column is sparse if it is set in less than this share of the rows.
constexpr double sparseShare = 0.05;

/// One example's rows, and how much each of them counts.
struct WeightedRows {
    const FeatureRows* rows = nullptr;
    double weight = 1;
};

std::vector<int> columnsInUse(int count, std::span<const WeightedRows> rows) {
    std::vector<int> used;
    if (count <= widestKeptWhole) {
        used.resize(count);
        std::iota(used.begin(), used.end(), 0);
        return used;
    }
    for (const WeightedRows& block : rows) {
        for (const Feature& feature : block.rows->all()) {
            used.push_back(feature.column);
        }
    }
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    used.shrink_to_fit();
    return used;
}

int inputAtPosition(const ColumnMap& map, int column) {
    if (map.size() == map.sourceCount) {
        return column < map.size() ? column : -1;
    }
    const auto found = std::ranges::lower_bound(map.sources, column);
    return found != map.sources.end() && *found == column
               ? static_cast<int>(found - map.sources.begin())
               : -1;
}

void fitDeviations(ColumnMap& map, std::span<const WeightedRows> rows, double rowCount) {
    std::vector<double> squares(map.size());
    std::vector<double> zeros(map.size(), rowCount);
    for (const auto [block, weight] : rows) {
        for (const auto [column, value] : block->all()) {
            const int input = inputAtPosition(map, column);
            zeros[input] -= weight;
            const double offset = std::isnan(value) ? 0 : value - map.means[input];
            squares[input] += weight * offset * offset;
        }
    }
    for (int input = 0; input < map.size(); ++input) {
        const double mean = map.means[input];
        // Sums of fractional weights are inexact, so a column without zeros may seem to have some.
        const double zeroSquares = zeros[input] > 1e-9 * rowCount ? zeros[input] * mean * mean : 0;
        const double deviation = std::sqrt((squares[input] + zeroSquares) / rowCount);
        // A constant column's mean is inexact, which leaves a deviation of rounding errors.
        map.factors.push_back(deviation > 1e-12 * std::abs(mean) ? 1 / deviation : 0);
    }
}

/// Centring a column that is mostly 0 would fill it, and hardly change it. It is still divided by
/// its deviation, or the default lambda would keep a rare category from teaching anything.
void leaveSparseColumnsUncentred(ColumnMap& map, std::span<const WeightedRows> rows,
                                 double rowCount) {
    std::vector<double> filled(map.size());
    for (const auto [block, weight] : rows) {
        for (const auto [column, value] : block->all()) {
            filled[inputAtPosition(map, column)] += weight;
        }
    }
    for (int input = 0; input < map.size(); ++input) {
        if (filled[input] < sparseShare * rowCount) {
            map.means[input] = 0;
        }
    }
}

} // namespace

int ColumnMap::centredCount() const {
    return factors.empty() ? 0 : size() - static_cast<int>(std::ranges::count(means, 0.0));
}

std::string ColumnMap::name(int input) const {
    if (input >= size()) {
        return "bias";
    }
    return names.empty() ? fmt::format("feature {}", sources[input] + std::int64_t{1})
                         : names[input];
}

bool ColumnMap::consistent() const {
    const auto finite = [](double value) { return std::isfinite(value); };
    return size() <= sourceCount && means.size() == sources.size() &&
           (names.empty() || names.size() == sources.size()) &&
           (factors.empty() || factors.size() == sources.size()) &&
           std::ranges::is_sorted(sources) && std::ranges::all_of(means, finite) &&
           std::ranges::all_of(factors, finite);
}

ColumnMap fitColumns(const FeatureColumns& columns, const Dataset& train,
                     FeatureRows Example::* member, Scaling scaling) {
    std::vector<WeightedRows> rows;
    rows.reserve(train.examples.size());
    for (const Example& example : train.examples) {
        rows.push_back({&(example.*member), example.weight});
    }
    ColumnMap map{.sourceCount = columns.count,
                  .sources = columnsInUse(columns.count, rows),
                  .unitLength = scaling == Scaling::Unit};
    if (!columns.names.empty()) {
        for (const int source : map.sources) {
            map.names.push_back(columns.names[source]);
        }
    }
    map.means.resize(map.size());
    std::vector<double> missing(map.size());
    double rowCount = 0;
    double totalWeight = 0;
    for (const auto [block, weight] : rows) {
        rowCount += block->size();
        totalWeight += weight * block->size();
        for (const auto [column, value] : block->all()) {
            const int input = inputAtPosition(map, column);
            if (std::isnan(value)) {
                missing[input] += weight;
                map.filledMissing = true;
            } else if (std::abs(value) > largestFeature) {
                throw Error(fmt::format("'{}' has the value {}, which is too large to train on",
                                        map.name(input), value));
            } else {
                map.means[input] += weight * value;
            }
        }
    }
    for (int input = 0; input < map.size(); ++input) {
        const double given = totalWeight - missing[input];
        map.means[input] = given > 0 ? map.means[input] / given : 0;
    }
    if ((scaling == Scaling::Standard || scaling == Scaling::StandardDense) && totalWeight > 0) {
        fitDeviations(map, rows, totalWeight);
        if (scaling == Scaling::StandardDense) {
            leaveSparseColumnsUncentred(map, rows, totalWeight);
        }
        if (rowCount * map.centredCount() > limits::tableEntries / 4.0) {
            throw Error(
                fmt::format("standardising would fill {} columns of {} rows, and the limit is {} "
                            "cells; use the scale {}'none' or 'unit'",
                            map.centredCount(), rowCount, limits::tableEntries / 4,
                            scaling == Scaling::Standard ? "'standard-dense', " : ""));
        }
    }
    return map;
}

RowMapper::RowMapper(const ColumnMap& map, const FeatureColumns& columns, const Dataset& data)
    : map_(map), file_(data.name), placeInCentred_(map.factors.size(), -1) {
    for (int input = 0; input < std::ssize(map.factors); ++input) {
        if (map.means[input] != 0) {
            placeInCentred_[input] = static_cast<int>(centred_.size());
            centred_.push_back({input, -map.means[input] * map.factors[input]});
        }
    }
    const bool complete = !data.sparse && data.traits().isTable;
    if (map.names.empty() || columns.names.empty()) {
        if (complete && columns.count != map.sourceCount) {
            throw Error(data.name, 0,
                        fmt::format("it has {} features, and the training data had {}",
                                    columns.count, map.sourceCount));
        }
        return;
    }
    if (columns.names == map.names && map.size() == map.sourceCount) {
        return;
    }
    std::unordered_map<std::string_view, int> unmatched;
    for (int input = 0; input < map.size(); ++input) {
        unmatched.emplace(map.names[input], input);
    }
    const std::size_t distinct = unmatched.size();
    for (const std::string& name : columns.names) {
        const auto match = unmatched.extract(name);
        byName_.push_back(match ? match.mapped() : -1);
    }
    const std::unordered_set<std::string_view> oneHot(columns.oneHot.begin(), columns.oneHot.end());
    for (const std::string_view name : map.names) {
        // "colour=red" may well be absent, if the reader says that "colour" is a column of words.
        bool needed = complete;
        for (auto end = name.find('='); end < name.size(); end = name.find('=', end + 1)) {
            needed = needed && !oneHot.contains(name.substr(0, end));
        }
        if ((needed || unmatched.size() == distinct) && !name.empty() && unmatched.contains(name)) {
            throw Error(data.name, 0,
                        fmt::format("it has no feature '{}', which the training data had", name));
        }
    }
}

int RowMapper::inputOf(int column) const {
    return byName_.empty() ? inputAtPosition(map_, column) : byName_[column];
}

void RowMapper::apply(std::span<const Feature> row, std::vector<Feature>& inputs) const {
    inputs = centred_;
    for (const auto [column, given] : row) {
        const int input = inputOf(column);
        if (input < 0) {
            continue;
        }
        const double value = std::isnan(given) ? map_.means[input] : given;
        if (std::abs(value) > largestFeature) {
            throw Error(
                file_, 0,
                fmt::format("'{}' has the value {}, which is too large", map_.name(input), value));
        }
        if (map_.factors.empty()) {
            inputs.push_back({input, value});
        } else if (const int place = placeInCentred_[input]; place >= 0) {
            inputs[place].value = (value - map_.means[input]) * map_.factors[input];
        } else {
            inputs.push_back({input, value * map_.factors[input]});
        }
    }
    if (const double length = map_.unitLength ? std::sqrt(squaredNorm(inputs)) : 0; length > 0) {
        for (Feature& feature : inputs) {
            feature.value /= length;
        }
    }
    inputs.push_back({map_.size(), 1});
}

} // namespace tightrope
