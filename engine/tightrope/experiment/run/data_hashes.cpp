#include <tightrope/experiment/run/data_hashes.h>

#include <tightrope/structured/bytes.h>

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

namespace tightrope {
namespace {

/// What tells a column from the others; nothing if the column is to be passed over.
using ColumnKey = std::function<std::optional<std::uint64_t>(int column)>;

std::uint64_t hashBytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

/// A sum over features, so that their order does not matter.
void putRows(ByteWriter& bytes, const FeatureRows& rows, const ColumnKey& keyOf) {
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
    if (data.kind != DataKind::MultiLabel) {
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
        ByteWriter bytes;
        putRows(bytes, example.nodes, nodeKeys);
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
    ByteWriter bytes;
    for (const Dataset* part : {data.train.get(), data.test.get()}) {
        if (part == nullptr) {
            continue;
        }
        bytes(part->labelNames, hashInputs(*part, ownKeys(*part, part->features)));
        for (const Example& example : part->examples) {
            bytes(example.labels, example.heads);
            for (const Token& token : example.tokens) {
                bytes(token.lemma, token.tag, token.fineTag, token.morphology);
            }
        }
    }
    return fmt::format("{:016x}", hashBytes(bytes.take()));
}

std::vector<std::uint64_t> inputHashes(const Dataset& data, const Encoding& encoding) {
    if (data.kind != DataKind::MultiLabel || encoding.tied) {
        return hashInputs(data, ownKeys(data, data.features));
    }
    const RowMapper mapper(encoding.nodes, data.features, data);
    return hashInputs(data, [&](int column) {
        const int input = mapper.inputOf(column);
        return input >= 0 ? std::optional<std::uint64_t>(input) : std::nullopt;
    });
}

std::vector<bool> seenAmong(const Dataset& data, const Encoding& encoding,
                            std::vector<std::uint64_t> hashes) {
    std::ranges::sort(hashes);
    std::vector<bool> seen;
    for (const std::uint64_t hash : inputHashes(data, encoding)) {
        seen.push_back(std::ranges::binary_search(hashes, hash));
    }
    return seen;
}

} // namespace tightrope
