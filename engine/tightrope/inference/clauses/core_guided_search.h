#pragma once

#include <tightrope/inference/clauses/clause_encoding.h>
#include <tightrope/inference/exact/side_method.h>

namespace tightrope {

/// Exact search by a SAT solver. It is quick to find a first allowed assignment, or that there is
/// none, and it suits models that are mostly clauses.
class CoreGuidedSearch : public SideMethod {
public:
    /// All three must outlive it.
    CoreGuidedSearch(const Problem& problem, Incumbent& incumbent, const RunControl& control);

    bool advance(double allowance) override;
    double bound() const override { return encoding_ ? encoding_->ceiling - lost_ : -forbidden; }
    double work() const override { return solver_.work(); }

private:
    /// Counts how many of some soft literals are false. Its outputs are made only when needed.
    struct Counter {
        int size = 1;
        int left = -1;
        int right = -1;
        std::vector<Literal> atLeast; ///< For 1, 2 and so on.
    };
    /// A soft literal that says: at most `most` of a counter's literals are false.
    struct Limit {
        int counter;
        int most;
        double weight;
    };
    struct Core {
        std::vector<Literal> literals;
        double weight;
    };

    bool step(double until);
    void takeAssignment();
    std::vector<Literal> shrink(std::vector<Literal> core, double until);
    void payFor(std::vector<Literal> core);
    void relax(const Core& core, double until);
    void addLimit(const Limit& limit);
    int addCounter(std::span<const Literal> softLiterals);
    void countUpTo(int counter, int most);
    bool lowerThreshold();
    void harden();

    const Problem& problem_;
    Incumbent& incumbent_;
    const RunControl& control_;
    SatSolver solver_;
    std::optional<ClauseEncoding> encoding_;
    double lost_ = 0; ///< What every assignment is known to lose against the ceiling.
    /// Only soft literals of at least this weight are assumed. At first none is.
    double threshold_ = -forbidden;
    std::vector<Counter> counters_;
    std::map<Literal, Limit> limits_;
    std::vector<Core> waiting_; ///< Cores that have been paid for, and not yet relaxed.
};

} // namespace tightrope
