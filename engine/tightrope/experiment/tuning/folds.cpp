// Greedy multi-label stratification, after Sechidis, Tsoumakas and Vlahavas (2011): the rows with
// the rarest label are dealt first, each to the fold that has least of that label.

#include <tightrope/experiment/tuning/folds.h>

#include <tightrope/core/error.h>
#include <tightrope/core/random.h>
#include <tightrope/experiment/run/data_hashes.h>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace tightrope {
namespace {

/// A label, and for a table one of its values.
using Stratum = std::pair<int, int>;

/// The examples that share an input.
struct Copies {
    std::vector<int> places;
    double weight = 0;
    std::map<Stratum, double> strata;
    Stratum rarest{-1, 0};
    double rarity = std::numeric_limits<double>::infinity(); ///< The total weight of `rarest`.
    std::uint64_t lot = 0;
};

void addExample(Copies& copies, const Dataset& data, const Example& example) {
    copies.weight += example.weight;
    for (int at = 0; at < std::ssize(example.labels); ++at) {
        const int value = example.labels[at];
        const bool named =
            data.traits().isTable && !data.labelValues.empty() && !data.labelValues[at].empty();
        if (!data.traits().isTable && data.traits().hasLabels() && value >= 0) {
            copies.strata[{value, 0}] += example.weight;
        } else if (data.traits().isTable && value >= (named ? 0 : 1)) {
            copies.strata[{at, value}] += example.weight;
        }
    }
}

/// In the order in which they are dealt.
std::vector<Copies> groupCopies(const Dataset& data, std::span<const int> examples,
                                std::uint64_t seed) {
    const Hashes inputs = inputHashes(data);
    std::map<std::uint64_t, Copies> byInput;
    for (int place = 0; place < std::ssize(examples); ++place) {
        // Generated examples are independent, even where they repeat.
        const int example = examples[place];
        Copies& copies = byInput[data.isGenerated() ? example : inputs[example]];
        copies.places.push_back(place);
        addExample(copies, data, data.examples[example]);
    }
    std::map<Stratum, double> totals;
    for (const auto& [input, copies] : byInput) {
        for (const auto& [stratum, weight] : copies.strata) {
            totals[stratum] += weight;
        }
    }
    std::vector<Copies> groups;
    for (auto& [input, copies] : byInput) {
        for (const auto& [stratum, weight] : copies.strata) {
            if (totals[stratum] < copies.rarity) {
                copies.rarity = totals[stratum];
                copies.rarest = stratum;
            }
        }
        copies.lot = Random(seed, input, 0xf01d).bits();
        groups.push_back(std::move(copies));
    }
    std::ranges::stable_sort(groups, {}, [](const Copies& copies) {
        return std::tuple(copies.rarity, copies.rarest, -copies.weight, copies.lot);
    });
    return groups;
}

} // namespace

std::vector<int> stratifiedFolds(const Dataset& data, std::span<const int> examples, int folds,
                                 std::uint64_t seed) {
    const std::vector<Copies> groups = groupCopies(data, examples, seed);
    if (std::ssize(groups) < folds) {
        throw Error(data.name, 0,
                    fmt::format("{} distinct examples cannot fill {} folds", groups.size(), folds));
    }
    std::vector<std::map<Stratum, double>> held(folds);
    std::vector<double> sizes(folds);
    std::vector<int> foldOf(examples.size());
    for (const Copies& copies : groups) {
        const auto load = [&](int fold) {
            const auto found = held[fold].find(copies.rarest);
            return std::pair(found != held[fold].end() ? found->second : 0, sizes[fold]);
        };
        int chosen = 0;
        for (int fold = 1; fold < folds; ++fold) {
            chosen = load(fold) < load(chosen) ? fold : chosen;
        }
        sizes[chosen] += copies.weight;
        for (const auto& [stratum, weight] : copies.strata) {
            held[chosen][stratum] += weight;
        }
        for (const int place : copies.places) {
            foldOf[place] = chosen;
        }
    }
    return foldOf;
}

} // namespace tightrope
