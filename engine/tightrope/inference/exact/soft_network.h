#pragma once

#include <tightrope/inference/dual/dual_point.h>
#include <tightrope/inference/tables/sub_problem.h>
#include <tightrope/model/wide/diagram.h>

#include <array>
#include <deque>
#include <map>

namespace tightrope {

/// A problem as costs that are never negative, under a ceiling, with a trail for backtracking.
/// Propagation moves costs between factors and variables without changing any assignment's score,
/// so as to lower the ceiling and to rule states out.
class SoftNetwork {
public:
    /// Starts from a dual point without clusters, whose bound becomes the ceiling.
    SoftNetwork(DualPoint& dual, const StateMask& mask);

    /// No assignment of the states that are left scores more.
    double bound() const { return ceiling_ - cells_[lossCell]; }
    int variableCount() const { return static_cast<int>(variables_.size()); }
    /// The states that are left, in no particular order.
    std::span<const int> states(int variable) const {
        return {&stateLists_[variables_[variable].offset],
                static_cast<std::size_t>(counts_[variable])};
    }
    bool has(int variable, int state) const { return cost(variable, state) != ruledOut; }
    double cost(int variable, int state) const { return cells_[costCell(variable, state)]; }
    /// A state that cost nothing, with its neighbours' best, when that was last checked.
    int likeliestState(int variable) const;
    /// The factors that join it to other open variables, each counted once more for every dead end
    /// that it caused.
    double weightedDegree(int variable) const;

    /// Keeps only the states from `first` to `last`, or only the others. It takes effect at the
    /// next propagate().
    void restrict(int variable, int first, int last, bool keepsThose);
    /// False if nothing can score more than `cutoff`. Then only undo() may follow.
    bool propagate(double cutoff);

    struct Mark {
        std::size_t cells;
        std::size_t counts;
    };
    Mark mark() const { return {cellTrail_.size(), countTrail_.size()}; }
    void undo(Mark mark);

    /// So far, in table operations.
    double work() const { return work_; }

private:
    static constexpr double ruledOut = -forbidden;
    static constexpr int lossCell = 0;

    struct Variable {
        int offset;
        int stateCount;
        int support = 0;
        std::vector<int> sides;  ///< Its own side of each of its pairs.
        std::vector<int> layers; ///< Those that read it.
    };
    /// A pair as one of its variables sees it. The other side is this one's index with the last bit
    /// flipped. An entry costs its table's value less what has moved to the two states.
    struct Side {
        int variable;
        int other;
        const double* table; ///< A row for each of this variable's states.
        int moved;           ///< The first of the cells that hold what has moved to its states.
        int supports;        ///< Where the other's last best state for each of them is noted.
    };
    /// A diagram, or a table of three or more variables as one. A path costs its arcs, less what
    /// has moved to their labels and to the ceiling.
    struct Wide {
        std::shared_ptr<const Diagram> shape;
        std::vector<double> costs;
        int firstLayer;
        int lossCell;
        /// A short one is revised at every change, and a long one only if its best path suffers.
        bool isShort;
    };
    struct Layer {
        int wide;
        int variable;
        int labelCount;
        const int* labels;
        int moved;
        int support = 0; ///< The label on the best path.
    };
    /// A set of small numbers, in the order that they came.
    class Queue {
    public:
        void resize(std::size_t size) { holds_.resize(size); }
        bool empty() const { return items_.empty(); }
        void push(int item) {
            if (holds_[item] == 0) {
                holds_[item] = 1;
                items_.push_back(item);
            }
        }
        int popFirst();
        /// The items must have been pushed with pushSorted().
        int popLargest();
        void pushSorted(int item);
        void clear();

    private:
        std::deque<int> items_;
        std::vector<char> holds_;
    };

    int costCell(int variable, int state) const { return 1 + variables_[variable].offset + state; }
    int addCells(std::span<const double> values, double shift);
    void addPair(DualPoint& dual, int region, std::map<int, std::array<const double*, 2>>& tables);
    void addWide(ScoredDiagram diagram, const std::vector<std::span<const double>>& messages,
                 double best);
    void change(int cell, double value) {
        cellTrail_.emplace_back(cell, cells_[cell]);
        cells_[cell] = value;
    }

    void drop(int variable, int state);
    bool normalise(int variable, bool hasRisen);
    bool pruneEverything();
    void noteChange(int variable, bool hasShrunk);
    template <bool withCosts>
    double bestBeside(const Side& side, const Side& opposite, int state);
    bool findSupports(int sideIndex);
    bool findFullSupports(int sideIndex);
    bool findExistentialSupport(int variable);
    bool isSupportIntact(const Layer& layer) const;
    bool reviseWide(int index);
    bool moveToLayer(Layer& layer, const double* gains);
    bool drainQueues();

    double ceiling_;
    double negligible_; ///< A cost no larger than this counts as none.
    double slack_ = 0;  ///< The loss at which an assignment is no longer of interest.
    std::vector<Variable> variables_;
    std::vector<Side> sides_;
    std::vector<std::vector<double>> tables_;
    std::vector<int> supports_;
    std::vector<Wide> wides_;
    std::vector<Layer> layers_;

    std::vector<double> cells_; ///< The loss so far, the states' costs, and all that has moved.
    std::vector<int> stateLists_;
    std::vector<int> counts_; ///< The states left by variable, then the open variables by wide.
    std::vector<std::pair<int, double>> cellTrail_;
    std::vector<std::pair<int, int>> countTrail_;

    Queue shrunk_;      ///< Variables that lost a state.
    Queue risen_;       ///< Variables whose costs may move on to earlier ones.
    Queue unsupported_; ///< Variables of which every state may cost something with its neighbours.
    Queue staleWides_;
    std::vector<double> conflicts_; ///< By pair, and then by wide.
    int lastRevised_ = -1;
    double prunedAtRoom_ = -forbidden;
    std::vector<double> gains_;
    std::vector<double> weights_;
    std::vector<double> forward_;
    std::vector<double> backward_;
    double work_ = 0;
    double patience_; ///< The work after which one propagation does only what rules states out.
};

} // namespace tightrope
