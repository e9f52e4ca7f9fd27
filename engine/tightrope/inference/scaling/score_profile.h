#pragma once

#include <tightrope/model/marginals.h>
#include <tightrope/model/problem.h>

namespace tightrope {

/// The sizes of a problem's scores. Solvers work in doubles, with tolerances relative to the score,
/// so they are right only when the scores are *ordinary*: no offset, penalty or bonus dwarfs the
/// differences that decide the answer.
///
/// An entry's *loss* is how far it lies below the best entry of its table. That takes offsets out,
/// and turns a bonus into a penalty on the table's other entries. Losses fall into *bands* of like
/// size: the first holds the ordinary ones, and any others hold penalties.
class ScoreProfile {
public:
    /// Losses from `low` up to `high`, both powers of two.
    struct Band {
        double low;
        double high;
    };

    /// The problem must outlive it.
    explicit ScoreProfile(const Problem& problem);

    const Problem& problem() const { return problem_; }
    bool isOrdinary() const { return isOrdinary_; }

    /// The rest is only for scores that are not ordinary.
    int bandCount() const { return static_cast<int>(bands_.size()); }
    const Band& band(int index) const { return bands_[index]; }
    /// The constant plus the best entry of every table.
    const PreciseSum& ceiling() const { return ceiling_; }
    /// Whether one penalty is likely to cost more than all the ordinary losses of a good answer.
    bool penaltiesOutweighTheRest() const;
    /// How far a point that avoids forbidden entries scores below the ceiling.
    PreciseSum loss(std::span<const double> marginals) const;
    /// Calls visit(entry, loss) for each entry that is not forbidden.
    void forEachLoss(const auto& visit) const {
        for (int table = 0; table < std::ssize(tops_); ++table) {
            const auto [offset, size, uses] = problem_.coordinates->table(table);
            for (int entry = offset; entry < offset + size; ++entry) {
                if (problem_.scores[entry] != forbidden) {
                    visit(entry, tops_[table] - scoreOf(entry));
                }
            }
        }
    }

private:
    PreciseSum scoreOf(int entry) const {
        return PreciseSum(problem_.scores[entry],
                          problem_.remainders.empty() ? 0 : problem_.remainders[entry]);
    }
    void findBands(int tables);

    const Problem& problem_;
    bool isOrdinary_ = true;
    std::vector<PreciseSum> tops_; ///< By table: its best entry.
    PreciseSum ceiling_;
    std::vector<Band> bands_;
};

/// Penalties that differ by less than this share count as one penalty plus smaller scores.
inline constexpr double samePenalty = 0x1p-24;
/// The double that a file gives for the nearest number of four digits, as penalties usually are.
double toFourDigits(double size);

} // namespace tightrope
