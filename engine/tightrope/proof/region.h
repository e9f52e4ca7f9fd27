#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// The checker of proofs. It includes nothing of the solvers; docs/proofs.md is its specification.
namespace tightrope::proof {

/// A whole number of the proof's units.
__extension__ using Score = __int128;
/// The states of some variables side by side, the first variable's in the lowest bits.
using Key = std::uint64_t;
using Numbers = std::span<const int>;

/// Stands for minus infinity. It is compared, and never added.
inline constexpr Score nothing = -(Score{1} << 126);
/// These two leave room to add a few scores and totals without overflow.
inline constexpr Score largestScore = Score{1} << 116;
inline constexpr Score largestTotal = Score{1} << 122;

inline constexpr int mostKeyBits = 62;
inline constexpr int mostVariablesInRegion = 1000;
inline constexpr std::int64_t mostRowsInRegion = 1 << 25;
inline constexpr std::int64_t mostRowsInAll = 1 << 26;
inline constexpr int mostOpenBranches = 10'000;

/// Throws Error with this cause unless the condition holds.
void require(bool holds, const char* cause);
/// Raises a score that is too low, which is always sound. Refuses one that is too high.
Score capped(Score score);
/// Refuses a total that is too far from 0.
Score checked(Score total);
/// The least whole number of units 2^-precision that is no less than a finite number, capped.
Score roundedUp(double number, int precision);

struct Row {
    Key key;
    Score score;
};

/// A table that lists its allowed entries. No two rows have the same key.
struct Region {
    std::vector<int> variables;
    std::vector<Row> rows;
    Score best = nothing; ///< The highest score of a row.
};

/// By variable, the number of its states. The model's variables come first, then hidden ones.
struct Variables {
    std::vector<int> states;

    int bits(int variable) const;
    int bits(Numbers variables) const;
};

/// Turns keys over one list of variables into keys over another. Missing variables get state 0.
class Recoder {
public:
    Recoder(const Variables& all, Numbers from, Numbers to);

    Key operator()(Key key) const {
        Key result = 0;
        for (const Field& field : fields_) {
            result |= ((key >> field.from) & field.mask) << field.to;
        }
        return result;
    }

private:
    struct Field {
        int from;
        int to;
        Key mask;
    };

    std::vector<Field> fields_;
};

/// Keeps the highest score that it is given for each key.
class Maxima {
public:
    /// For at most `count` keys of `bits` bits.
    Maxima(int bits, std::size_t count);
    /// A region's best score for each entry over some variables.
    Maxima(const Variables& all, const Region& region, Numbers onto);

    /// Gives the key's place among the rows.
    int add(Key key, Score score) {
        int& place = slots_[slotOf(key)];
        if (place < 0) {
            place = static_cast<int>(rows.size());
            rows.push_back({key, score});
        } else if (score > rows[place].score) {
            rows[place].score = score;
        }
        return place;
    }
    /// The key's place among the rows, or -1.
    int find(Key key) const { return slots_[slotOf(key)]; }

    std::vector<Row> rows;

private:
    /// Open addressing, unless there is a slot for every key.
    std::size_t slotOf(Key key) const {
        if (hasEveryKey_) {
            return key;
        }
        std::size_t slot = ((key ^ (key >> 31)) * 0x9e3779b97f4a7c15 >> 33) & (slots_.size() - 1);
        while (slots_[slot] >= 0 && rows[slots_[slot]].key != key) {
            slot = (slot + 1) & (slots_.size() - 1);
        }
        return slot;
    }

    bool hasEveryKey_;
    std::vector<int> slots_;
};

/// Every key over the variables, with the last variable changing fastest.
std::vector<Key> everyKey(const Variables& all, Numbers variables);

} // namespace tightrope::proof
