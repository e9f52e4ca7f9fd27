#include <tightrope/experiment/guarantees/anytime_tally.h>

#include <tightrope/experiment/run/run_bounds.h>

#include <algorithm>
#include <unordered_set>

namespace tightrope {
namespace {

BoundInputs withValues(BoundInputs inputs, const ValueCounts& values) {
    // With nothing read the bound is 1, as it is after one example at its worst.
    static const ValueCounts worst{{1.0, 1.0}};
    inputs.values = values.empty() ? &worst : &values;
    double count = 0;
    double sum = 0;
    for (const auto& [value, examples] : *inputs.values) {
        count += examples;
        sum += examples * value;
    }
    inputs.examples = std::max(count, 1.0);
    inputs.largest = inputs.values->rbegin()->first;
    inputs.empirical = std::min(sum / count, inputs.largest);
    return inputs;
}

} // namespace

AnytimeTally::AnytimeTally(const MappedData& data) : data_(*data.data), isFirstCopy_(data.size()) {
    std::unordered_set<std::uint64_t> met;
    double total = 0;
    double previous = 0;
    for (int example = 0; example < data.size(); ++example) {
        if (const double weight = data_.examples[example].weight; weight > 0) {
            isFirstCopy_[example] = met.insert(data.inputs[example]).second;
            weighted_ = weighted_ || (rows_ > 0 && weight != previous);
            previous = weight;
            total += weight;
            ++rows_;
        }
    }
    // Weights that sum to less than their number do not make the examples fewer.
    weightFactor_ = std::max(1.0, rows_ / total);
}

void AnytimeTally::add(int example, double distance) {
    ++examples_;
    all_[distance] += weightFactor_ * data_.examples[example].weight;
    if (isFirstCopy_[example]) {
        ++distinct_[distance];
    }
}

BoundReport AnytimeTally::bound(const BoundInputs& inputs,
                                std::vector<BrokenAssumption> broken) const {
    if (weighted_ && examples_ < rows_) {
        broken.push_back({Assumption::BlindOrder,
                          "the examples have unequal weights, and a heavy one may be unread"});
    }
    return largerBound("anytime", withValues(inputs, all_), withValues(inputs, distinct_), broken)
        .value();
}

} // namespace tightrope
