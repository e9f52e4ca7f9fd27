#pragma once

#include <tightrope/proof/first_regions.h>

#include <map>

namespace tightrope::proof {

/// The rules of a proof. Whatever their arguments, each throws Error or keeps this true: every
/// allowed assignment scores at most what has been set aside, or lies in a branch that is still
/// open and scores at most the sum of that branch's regions.
class Derivation {
public:
    /// `step` is a guess at the spacing of the model's scores, or 0. A wrong guess does no harm.
    Derivation(FirstRegions first, Score step, RunControl control = {});

    /// From now on, rows that cannot be part of a total above this are set aside.
    void setGoal(Score goal) { goal_ = goal; }
    /// Appends a region that scores 0 everywhere.
    void addRegion(Numbers variables);
    /// Takes a table over shared variables from one region, and adds it to another.
    void shift(int from, int to, Numbers variables, std::span<const Row> amounts);
    /// Drops the rows that cannot pass the goal, even with the other regions' best rows that agree
    /// with them on these shared variables.
    void prune(Numbers regions, Numbers variables);
    /// The first region becomes the sum of all, maximised over `eliminated`, and the others become
    /// 0. False, with nothing changed, if that takes more than `mostRows` rows, or 16 times as many
    /// pairs.
    bool join(Numbers regions, Numbers eliminated, std::int64_t mostRows = mostRowsInRegion);
    /// Keeps the region's rows in which the variable has one of the states. The rest wait for
    /// close().
    void branch(int region, int variable, Numbers states);
    /// Sets the present branch aside, and takes up the latest that waits. False if none does.
    bool close();

    /// The sum of the regions' best scores.
    Score bound() const { return emptyRegions_ > 0 ? nothing : total_; }
    /// Once close() has given false, no allowed assignment scores more than sharpened(setAside()).
    Score setAside() const { return setAside_; }
    /// The highest total that the first regions may reach without passing this bound.
    Score sharpened(Score bound) const;
    /// The sum of the first regions' worst scores, or less; and the largest range within one.
    Score lowest() const { return lowest_; }
    Score largestRange() const { return largestRange_; }

    const Variables& variables() const { return variables_; }
    int regionCount() const { return static_cast<int>(regions_.size()); }
    /// Throws Error if there is no such region.
    const Region& region(int index) const;
    /// With those that are kept for waiting branches.
    std::int64_t rowsInAll() const { return rowsInAll_; }

private:
    struct Waiting {
        int regionCount;
        std::map<int, Region> regions; ///< Those that differ from the present ones.
    };

    void checkVariables(Numbers variables) const;
    void checkRegions(Numbers regions, Numbers shared) const;
    void countRows(const Region& region, int sign);
    void count(const Region& region, int sign);
    void change(int index, const auto& edit);
    void addAmounts(int index, Numbers variables, const Maxima& amounts, int sign);
    bool joinPair(Region& sum, const Region& other, Score rest, std::int64_t mostRows,
                  Score& dropped) const;

    RunControl control_;
    Variables variables_;
    std::vector<Region> regions_;
    std::vector<Waiting> waiting_;
    Score goal_ = nothing;
    Score setAside_ = nothing;
    Score total_ = 0; ///< Of the regions that have rows.
    int emptyRegions_ = 0;
    std::int64_t rowsInAll_ = 0;

    Score lowest_ = 0;
    Score largestRange_ = 0;
    Score step_;
    /// The first regions' total lies between these two, once a whole number of steps is added.
    Score leastAfterSteps_ = 0;
    Score mostAfterSteps_ = 0;
};

} // namespace tightrope::proof
