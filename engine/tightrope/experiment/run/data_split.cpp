#include <tightrope/experiment/run/data_split.h>

#include <tightrope/core/error.h>
#include <tightrope/core/random.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/tuning/folds.h>
#include <tightrope/learning/tasks/task.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// Keeps this file's random numbers apart from the rest of a run's.
constexpr std::uint64_t splitStream = 0x5b117;

bool isLabelled(const Example& example, const Task& task, bool needsEveryLabel) {
    const std::vector<int>& truth = task.truthOf(example);
    const auto unknown = std::ranges::count(truth, unknownLabel);
    return unknown < std::ssize(truth) && (unknown == 0 || !needsEveryLabel);
}

/// Where the held-out examples lie in a random order of `count`.
std::pair<int, int> heldOutRange(const RunSpec& spec, int count, bool hasTest) {
    if (spec.folds > 1) {
        const auto boundary = [&](std::int64_t fold) {
            return static_cast<int>(fold * count / spec.folds);
        };
        return {boundary(spec.fold), boundary(spec.fold + 1)};
    }
    if (hasTest || spec.holdout == 0) {
        return {0, 0};
    }
    return {0, std::max(1, static_cast<int>(std::lround(spec.holdout * count)))};
}

HeldOutSplit stratifiedSplit(const RunSpec& spec, const Dataset& data,
                             std::span<const int> examples) {
    const std::vector<int> folds = stratifiedFolds(data, examples, spec.folds, spec.partition);
    HeldOutSplit split;
    for (std::size_t at = 0; at < examples.size(); ++at) {
        (folds[at] == spec.fold ? split.heldOut : split.kept).push_back(examples[at]);
    }
    return split;
}

std::shared_ptr<const Dataset> subset(const std::shared_ptr<const Dataset>& data,
                                      std::vector<int> chosen) {
    if (std::ssize(chosen) == data->size()) {
        return data;
    }
    std::ranges::sort(chosen);
    return std::make_shared<Dataset>(data->subset(chosen));
}

std::shared_ptr<const Dataset> withoutWeightless(const std::shared_ptr<const Dataset>& data) {
    std::vector<int> chosen;
    for (int index = 0; index < data->size(); ++index) {
        if (data->examples[index].weight > 0) {
            chosen.push_back(index);
        }
    }
    return subset(data, std::move(chosen));
}

/// Whole labellings change places among examples of one size. Where sizes differ, labels are dealt
/// out one by one instead, so that no example keeps its own for want of a partner. A parse can
/// only change places whole, so a sentence of a length that no other has keeps its tree.
std::shared_ptr<const Dataset> withShuffledLabels(const Dataset& data, Random random) {
    auto shuffled = std::make_shared<Dataset>(data);
    std::map<std::pair<std::size_t, std::size_t>, std::vector<int>> bySize;
    for (int index = 0; index < data.size(); ++index) {
        bySize[{data.examples[index].labels.size(), data.examples[index].heads.size()}].push_back(
            index);
    }
    for (const auto& [size, indices] : bySize) {
        std::vector<int> sources = indices;
        random.shuffle(sources);
        for (std::size_t at = 0; at < indices.size(); ++at) {
            shuffled->examples[indices[at]].labels = data.examples[sources[at]].labels;
            shuffled->examples[indices[at]].heads = data.examples[sources[at]].heads;
        }
    }
    if (bySize.size() > 1 && !data.traits().isTable) {
        std::vector<int> pool;
        for (const Example& example : data.examples) {
            pool.insert(pool.end(), example.labels.begin(), example.labels.end());
        }
        random.shuffle(pool);
        auto next = pool.begin();
        for (Example& example : shuffled->examples) {
            std::ranges::generate(example.labels, [&] { return *next++; });
        }
    }
    return shuffled;
}

} // namespace

HeldOutSplit holdOut(const RunSpec& resolved, const Dataset& data, bool hasTest,
                     bool needsEveryLabel) {
    const Task& task = taskFor(resolved, data);
    std::vector<int> kept;
    for (int index = 0; index < data.size(); ++index) {
        if (data.examples[index].weight > 0 &&
            isLabelled(data.examples[index], task, needsEveryLabel)) {
            kept.push_back(index);
        }
    }
    if (kept.empty()) {
        throw Error(data.name, 0,
                    "no example has a label and a weight above 0, so there is nothing to train on");
    }
    if (resolved.folds > std::ssize(kept)) {
        throw Error(data.name, 0,
                    fmt::format("{} examples cannot fill {} folds", kept.size(), resolved.folds));
    }
    // Folds are the same for every seed, so that together they cover the data once.
    Random(resolved.folds > 1 ? resolved.partition : resolved.seed, 0, splitStream).shuffle(kept);
    if (resolved.folds > 1 && resolved.stratify) {
        return stratifiedSplit(resolved, data, kept);
    }
    const auto [first, last] = heldOutRange(resolved, static_cast<int>(kept.size()), hasTest);
    std::vector<int> heldOut(kept.begin() + first, kept.begin() + last);
    kept.erase(kept.begin() + first, kept.begin() + last);
    if (kept.empty()) {
        throw Error(data.name, 0, "holding that share out leaves nothing to train on");
    }
    return {std::move(kept), std::move(heldOut)};
}

RunData splitData(const RunSpec& resolved, const RunData& given, bool needsEveryLabel) {
    const Dataset& data = *given.train;
    auto [kept, heldOut] = holdOut(resolved, data, given.test != nullptr, needsEveryLabel);
    RunData split = given;
    if (!heldOut.empty()) {
        split.test = subset(given.train, std::move(heldOut));
    } else if (given.test) {
        split.test = withoutWeightless(given.test);
    }
    if (resolved.examples > std::ssize(kept) && !data.isGenerated()) {
        throw Error(data.name, 0,
                    fmt::format("{} examples were asked for, and there are {} to train on",
                                *resolved.examples, kept.size()));
    }
    if (resolved.examples && *resolved.examples < std::ssize(kept)) {
        Random(resolved.seed, 1, splitStream).shuffle(kept);
        kept.resize(*resolved.examples);
    }
    split.train = subset(given.train, std::move(kept));
    if (split.test && split.test->examples.empty()) {
        split.test = nullptr;
    }
    if (resolved.shuffleLabels) {
        split.train = withShuffledLabels(*split.train, Random(resolved.seed, 2, splitStream));
        split.test = split.test
                         ? withShuffledLabels(*split.test, Random(resolved.seed, 3, splitStream))
                         : nullptr;
    }
    return split;
}

int trainingCount(const RunSpec& spec, const Dataset& data) {
    const auto [first, last] = heldOutRange(spec, data.size(), data.isGenerated());
    const int left = data.size() - (last - first);
    return std::max(1, std::min(left, spec.examples.value_or(left)));
}

int labelledCount(const RunSpec& resolved, const Dataset& data, bool needsEveryLabel) {
    const Task& task = taskFor(resolved, data);
    return static_cast<int>(std::ranges::count_if(data.examples, [&](const Example& example) {
        return isLabelled(example, task, needsEveryLabel);
    }));
}

} // namespace tightrope
