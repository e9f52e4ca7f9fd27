#include <tightrope/experiment/project/format_1.h>

#include <tightrope/core/limits.h>
#include <tightrope/structured/saved_state.h>

#include <array>

namespace tightrope {
namespace {

using Integers = std::vector<int>;
using Numbers = std::vector<double>;
using Strings = std::vector<std::string>;

/// Format 1 packed values one after another, little-endian, with a 64-bit count before each string
/// and vector. Enums were their ordinals.
class PackedValues {
public:
    explicit PackedValues(std::string_view bytes) : rest_(bytes) {}

    bool atEnd() const { return rest_.empty(); }

    template <class Value>
    Value next() {
        Value value{};
        if constexpr (std::is_same_v<Value, bool>) {
            value = next<char>() != 0;
        } else if constexpr (std::is_arithmetic_v<Value>) {
            if (rest_.size() < sizeof value) {
                throw Error("an array is cut short");
            }
            rest_.remove_prefix(rest_.copy(reinterpret_cast<char*>(&value), sizeof value));
        } else {
            for (auto left = next<std::uint64_t>(); left > 0; --left) {
                value.push_back(next<typename Value::value_type>());
            }
        }
        return value;
    }

    /// Gives the next values these names.
    template <class Value>
    void copy(const StateWriter& state, std::initializer_list<const char*> names) {
        for (const char* name : names) {
            state(name, next<Value>());
        }
    }

    std::string_view copyEnum(const StateWriter& state, const char* name, EnumNames values) {
        const int ordinal = next<int>();
        StateReader::require(ordinal >= 0 && ordinal < std::ssize(values));
        state(name, ordinal, values);
        return values.begin()[ordinal];
    }

private:
    std::string_view rest_;
};

/// The kinds of data, by their stored ordinals.
enum Format1Kind { MultiLabelKind, SequencesKind, GraphsKind, OutputsKind };

void nameFeatureMap(PackedValues& packed, const StateWriter& state) {
    const int kind = packed.next<int>();
    const bool parse =
        packed.copyEnum(state, "structure", {"full", "tree", "none", "chain", "graph", "parse"}) ==
        "parse";
    packed.copy<bool>(state, {"words"});
    const bool tied = packed.next<bool>();
    StateReader::require(kind >= MultiLabelKind && kind <= OutputsKind);
    const std::array<std::string, 4> tasks{"multi-label", parse ? "parsing" : "tagging",
                                           tied ? "tied-graphs" : "graphs", "generated-outputs"};
    state("task", tasks[kind]);
    packed.copy<Strings>(state, {"labels"});
    packed.copy<Integers>(state, {"label_tree"});
    packed.copy<Strings>(state, {"tags"});
    for (const char* name : {"nodes", "edges"}) {
        const StateWriter columns = state.group(name);
        packed.copy<int>(columns, {"source_count"});
        packed.copy<Integers>(columns, {"sources"});
        packed.copy<Strings>(columns, {"names"});
        packed.copy<Numbers>(columns, {"means", "factors"});
        packed.copy<bool>(columns, {"unit_length", "filled_missing"});
    }
}

void nameFrankWolfe(PackedValues& packed, const StateWriter& state) {
    packed.copyEnum(state, "phase", {"asking", "reusing", "checking", "converged"});
    packed.copy<std::uint64_t>(state, {"sweeps"});
    packed.copy<int>(state, {"cached_sweeps", "cursor"});
    packed.copy<std::int64_t>(state, {"calls"});
    packed.copy<std::uint64_t>(state, {"snapshots"});
    packed.copy<bool>(state, {"check_due"});
    packed.copy<double>(state, {"optimism", "hinge_sum"});
    packed.copy<Integers>(state, {"order"});
    packed.copy<Numbers>(state, {"weights", "average", "gaps", "cached_gaps"});
    for (std::size_t example = 0; !packed.atEnd(); ++example) {
        const StateWriter set = state.group("active_sets", example);
        packed.copy<Integers>(set, {"support", "ends", "slots"});
        packed.copy<Numbers>(set, {"amounts", "shares", "losses"});
        packed.copy<Integers>(set, {"idle"});
        packed.copy<Numbers>(set, {"products"});
    }
}

void nameResumption(PackedValues& packed, const StateWriter& state, const std::string& trainer,
                    std::string_view featureMap) {
    packed.copy<double>(state, {"seconds", "next_checkpoint"});
    packed.copy<std::uint64_t>(state, {"checkpoints"});
    const StateWriter own = state.group("trainer");
    if (trainer == "bcfw") {
        nameFrankWolfe(packed, own);
    } else if (PackedValues(featureMap).next<int>() == OutputsKind) {
        packed.copy<std::uint64_t>(own, {"steps"});
        packed.copy<Numbers>(own, {"weights"});
    } else {
        packed.copy<std::uint64_t>(own, {"steps", "snapshots"});
        packed.copy<double>(own, {"scale", "squares"});
        packed.copy<Numbers>(own, {"values", "average"});
    }
}

} // namespace

std::vector<double> decodeFormat1Numbers(std::string_view bytes) {
    constexpr std::size_t longestGap = 1024;
    constexpr std::size_t entryBytes = sizeof(std::uint32_t) + sizeof(double);
    PackedValues packed(bytes);
    const auto count = packed.next<std::uint64_t>();
    if (count > limits::tableEntries || count / longestGap > bytes.size() / entryBytes) {
        throw Error("an array is longer than its bytes allow");
    }
    const bool dense = bytes.size() == sizeof count + count * sizeof(double);
    std::vector<double> values(count);
    for (std::size_t entry = 0; !packed.atEnd(); ++entry) {
        const std::size_t index = dense ? entry : packed.next<std::uint32_t>();
        if (index >= count) {
            throw Error("an array has an entry past its end");
        }
        values[index] = packed.next<double>();
    }
    return values;
}

std::string migrateFormat1State(const std::string& name, std::string_view bytes,
                                const std::string& trainer, std::string_view featureMap) {
    PackedValues packed(bytes);
    const StateWriter state;
    if (name == "state/encoding") {
        nameFeatureMap(packed, state);
    } else if (name == "state/inputs") {
        packed.copy<std::vector<std::uint64_t>>(state, {"hashes"});
    } else {
        nameResumption(packed, state, trainer, featureMap);
    }
    return state.takeBytes();
}

} // namespace tightrope
