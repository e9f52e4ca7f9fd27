#pragma once

#include <tightrope/inference/exact/side_method.h>
#include <tightrope/inference/exact/soft_network.h>

#include <queue>

namespace tightrope {

/// Branch and bound whose nodes cost microseconds, since soft arc consistency redoes only what a
/// decision disturbs.
class PropagationSearch : public SideMethod {
public:
    /// The dual point must have no clusters. The last two must outlive it.
    PropagationSearch(DualPoint& dual, const StateMask& mask, Incumbent& incumbent,
                      const RunControl& control);

    bool advance(double allowance) override;
    double bound() const override { return open_.empty() ? forbidden : open_.top().bound; }
    double work() const override;

private:
    /// A step from the root, after the step `parent`.
    struct Decision {
        int parent;
        int variable;
        int firstState;
        int lastState;
        bool isRefuted; ///< The variable takes none of those states.
    };
    struct OpenNode {
        double bound;
        int depth;
        int decision;

        bool operator<(const OpenNode& other) const {
            return std::pair(bound, depth) < std::pair(other.bound, other.depth);
        }
    };
    /// A decision of the current dive. Until it is refuted, the other branch waits.
    struct Step {
        Decision decision;
        SoftNetwork::Mark mark;
        double bound; ///< Before it.
    };

    Decision decide(int variable) const;
    void impose(const Decision& decision);
    bool apply(const Decision& decision);
    bool replay(int decision);
    void dive(const OpenNode& node, double until);
    bool backtrack();
    void leaveOpen(const OpenNode& start);
    int chooseVariable();

    SoftNetwork network_;
    Incumbent& incumbent_;
    const RunControl& control_;
    std::vector<Decision> decisions_;
    std::priority_queue<OpenNode> open_;
    std::vector<Step> steps_;
    int lastConflict_ = -1; ///< A variable that has just failed is tried first again.
    double backtracksPerDive_ = 1;
    double replayingWork_ = 0;
    double choosingWork_ = 0;
};

} // namespace tightrope
