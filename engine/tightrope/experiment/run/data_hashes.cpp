#include <tightrope/experiment/run/data_hashes.h>

#include <tightrope/structured/saved_state.h>

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <unordered_map>

namespace tightrope {
namespace {

/// What tells a column from the others; nothing if the column is to be passed over.
using ColumnKey = std::function<std::optional<std::uint64_t>(int column)>;

std::uint64_t hashBytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

/// Lays values end to end for hashing, with a count before each string and vector. Saved runs hold
/// such hashes, so the layout cannot change.
class HashedBytes {
public:
    void operator()(const auto&... values) { (put(values), ...); }
    std::string take() { return std::move(bytes_); }

private:
    template <class Value>
    void put(const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
            bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else {
            put(static_cast<std::uint64_t>(value.size()));
            for (const auto& item : value) {
                put(item);
            }
        }
    }

    std::string bytes_;
};

/// A sum over features, so that their order does not matter.
void putRows(HashedBytes& bytes, const FeatureRows& rows, const ColumnKey& keyOf) {
    for (int row = 0; row < rows.size(); ++row) {
        std::uint64_t sum = 0;
        for (const auto [column, value] : rows[row]) {
            if (const std::optional<std::uint64_t> key = keyOf(column)) {
                const auto bits = std::isnan(value) ? 0 : std::bit_cast<std::uint64_t>(value);
                sum += XXH3_64bits_withSeed(&bits, sizeof bits, *key);
            }
        }
        bytes(sum);
    }
}

/// A table's columns go by position, so that the same rows match in any format.
ColumnKey ownKeys(const Dataset& data, const FeatureColumns& columns) {
    std::vector<std::uint64_t> hashes;
    if (!data.traits().isTable) {
        std::ranges::transform(columns.names, std::back_inserter(hashes), hashBytes);
    }
    return [hashes = std::move(hashes)](int column) {
        return std::optional(hashes.empty() ? static_cast<std::uint64_t>(column) : hashes[column]);
    };
}

std::vector<std::uint64_t> hashInputs(const Dataset& data, const ColumnKey& nodeKeys) {
    const ColumnKey edgeKeys = ownKeys(data, data.edgeFeatures);
    std::vector<std::uint64_t> hashes;
    for (const Example& example : data.examples) {
        HashedBytes bytes;
        if (example.tokens.empty()) { // A sentence is the same with or without its other columns.
            putRows(bytes, example.nodes, nodeKeys);
        }
        putRows(bytes, example.edgeFeatures, edgeKeys);
        for (const auto [from, to] : example.edges) {
            bytes(from, to);
        }
        for (const Token& token : example.tokens) {
            bytes(token.form);
        }
        hashes.push_back(hashBytes(bytes.take()));
    }
    return hashes;
}

} // namespace

std::string digestOf(const RunData& data) {
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                         XXH3_freeState);
    if (!state) {
        throw std::bad_alloc();
    }
    XXH3_64bits_reset(state.get());
    const auto add = [&](const auto&... values) {
        HashedBytes bytes;
        bytes(values...);
        const std::string packed = bytes.take();
        XXH3_64bits_update(state.get(), packed.data(), packed.size());
    };
    for (const Dataset* part : {data.train.get(), data.test.get()}) {
        if (part == nullptr) {
            continue;
        }
        add(part->labelNames, inputHashes(*part));
        if (!part->labelValues.empty()) {
            add(part->labelValues);
        }
        const ColumnKey keys = ownKeys(*part, part->features);
        for (const Example& example : part->examples) {
            add(example.labels, example.heads);
            if (!example.tokens.empty() && example.nodes.size() > 0) {
                HashedBytes rows;
                putRows(rows, example.nodes, keys);
                add(rows.take());
            }
            for (const Token& token : example.tokens) {
                add(token.lemma, token.tag, token.fineTag, token.morphology);
            }
            if (example.weight != 1) {
                add(example.weight);
            }
        }
    }
    return fmt::format("{:016x}", XXH3_64bits_digest(state.get()));
}

Hashes inputHashes(const Dataset& data) {
    return hashInputs(data, ownKeys(data, data.features));
}

Hashes inputHashes(const Dataset& data, const FeatureMap& map) {
    if (!data.traits().isTable) {
        return inputHashes(data);
    }
    const RowMapper mapper(map.nodes, data.features, data);
    return hashInputs(data, [&](int column) {
        const int input = mapper.inputOf(column);
        return input >= 0 ? std::optional<std::uint64_t>(input) : std::nullopt;
    });
}

std::vector<bool> occursIn(const Hashes& inputs, Hashes known) {
    std::ranges::sort(known);
    std::vector<bool> occurs;
    for (const std::uint64_t hash : inputs) {
        occurs.push_back(std::ranges::binary_search(known, hash));
    }
    return occurs;
}

std::vector<int> copyCounts(const Hashes& inputs) {
    std::unordered_map<std::uint64_t, int> counts;
    for (const std::uint64_t hash : inputs) {
        ++counts[hash];
    }
    std::vector<int> copies;
    for (const std::uint64_t hash : inputs) {
        copies.push_back(counts[hash]);
    }
    return copies;
}

int distinctCount(Hashes inputs) {
    std::ranges::sort(inputs);
    return static_cast<int>(std::ranges::unique(inputs).begin() - inputs.begin());
}

Hashes otherInputs(const RunData& given, const FeatureMap& map, const Hashes& trained) {
    Hashes all;
    if (given.train->size() > std::ssize(trained)) {
        all = inputHashes(*given.train, map);
    }
    if (given.test) {
        std::ranges::copy(inputHashes(*given.test, map), std::back_inserter(all));
    }
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    Hashes sorted = trained;
    std::ranges::sort(sorted);
    Hashes others;
    std::ranges::set_difference(all, sorted, std::back_inserter(others));
    return others;
}

Hashes storedHashes(const RunRecord& record, std::string_view blob) {
    Hashes hashes;
    if (const std::string* bytes = record.findBlob(blob)) {
        const StateReader state(*bytes);
        state("hashes", hashes);
        state.finish();
    }
    return hashes;
}

void storeHashes(RunRecord& record, const std::string& blob, const Hashes& hashes) {
    const StateWriter state;
    state("hashes", hashes);
    record.blobs[blob] = std::make_shared<const std::string>(state.takeBytes());
}

} // namespace tightrope
