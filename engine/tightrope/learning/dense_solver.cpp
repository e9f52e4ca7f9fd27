#include <tightrope/learning/dense_solver.h>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// Dinic's algorithm on literals: node 2v says that v is 1, and node 2v + 1 that it is 0. A node
/// has one arc to each other variable, to the literal that their coupling would have it agree with.
class LiteralNetwork {
public:
    /// Capacities up to `negligible` count as none.
    void build(const Eigen::MatrixXd& couplings, const Eigen::VectorXd& fields,
               const std::vector<int>& variables, double negligible) {
        count_ = static_cast<int>(variables.size());
        negligible_ = negligible;
        room_.resize(2 * count_ * count_);
        opposed_.resize(count_ * count_);
        excess_.resize(2 * count_);
        for (int from = 0; from < count_; ++from) {
            excess_[2 * from] = fields[variables[from]];
            excess_[2 * from + 1] = -excess_[2 * from];
            const double* column = &couplings(0, variables[from]);
            double* room = &room_[2 * from * count_];
            for (int to = 0; to < count_; ++to) {
                room[to] = room[count_ + to] = std::abs(column[variables[to]]);
                opposed_[from * count_ + to] = column[variables[to]] < 0 ? 1 : 0;
            }
        }
    }

    /// Moves excess to the nodes that lack it until no more can go. False if stopped.
    bool saturate(const RunControl& control) {
        while (findLevels()) {
            if (count_ > 100 && control.shouldStop()) {
                return false;
            }
            next_.assign(2 * count_, 0);
            for (int at = 0; at < sources_; ++at) {
                excess_[queue_[at]] -= push(queue_[at], excess_[queue_[at]]);
            }
        }
        return true;
    }

    double strandedExcess() const {
        double sum = 0;
        for (const double excess : excess_) {
            sum += std::max(0.0, excess);
        }
        return sum;
    }

    /// In halves: 0, 1 or 2. What stranded excess can reach is true.
    int value(int variable) const {
        return 1 + (level_[2 * variable] >= 0 ? 1 : 0) - (level_[2 * variable + 1] >= 0 ? 1 : 0);
    }

    /// A half is a mere tie if one of its literals can be made true, with all that this implies.
    void settleTies() {
        stuck_.assign(count_, false);
        for (int variable = 0; variable < count_; ++variable) {
            stuck_[variable] =
                value(variable) == 1 && !assume(2 * variable + 1) && !assume(2 * variable);
        }
    }

private:
    int partner(int node, int variable) const {
        return 2 * variable + ((node & 1) ^ opposed_[(node >> 1) * count_ + variable]);
    }

    /// Breadth first from all excess. False if it reaches no node that lacks some.
    bool findLevels() {
        level_.assign(2 * count_, -1);
        queue_.clear();
        for (int node = 0; node < 2 * count_; ++node) {
            if (excess_[node] > negligible_) {
                level_[node] = 0;
                queue_.push_back(node);
            }
        }
        sources_ = static_cast<int>(queue_.size());
        bool found = false;
        for (std::size_t at = 0; at < queue_.size() && std::ssize(queue_) < 2 * count_; ++at) {
            const int node = queue_[at];
            const double* room = &room_[node * count_];
            for (int variable = 0; variable < count_; ++variable) {
                if (const int other = partner(node, variable);
                    level_[other] < 0 && room[variable] > negligible_) {
                    level_[other] = level_[node] + 1;
                    queue_.push_back(other);
                    found = found || excess_[other] < -negligible_;
                }
            }
        }
        return found;
    }

    /// Returns how much of `offered` found a home.
    double push(int node, double offered) {
        double left = offered;
        if (excess_[node] < 0) {
            const double taken = std::min(left, -excess_[node]);
            excess_[node] += taken;
            left -= taken;
        }
        double* room = &room_[node * count_];
        const int deeper = level_[node] + 1;
        if (deeper > level_[queue_.back()]) {
            next_[node] = count_;
        }
        while (left > negligible_ && next_[node] < count_) {
            const int variable = next_[node];
            const int other = partner(node, variable);
            if (level_[other] == deeper && room[variable] > negligible_ &&
                (next_[other] < count_ || excess_[other] < 0)) {
                const double sent = push(other, std::min(left, room[variable]));
                room[variable] -= sent;
                room_[other * count_ + (node >> 1)] += sent;
                left -= sent;
            }
            next_[node] += left > negligible_ ? 1 : 0;
        }
        return offered - left;
    }

    /// Marks a literal and all it implies as true, unless that is a contradiction.
    bool assume(int literal) {
        queue_.assign(1, literal);
        level_[literal] = 0;
        bool sound = true;
        for (std::size_t at = 0; at < queue_.size() && sound; ++at) {
            const int node = queue_[at];
            for (int variable = 0; variable < count_ && sound; ++variable) {
                // The flow need not be symmetric, so an arc counts if it or its mirror image has
                // room.
                const int other = partner(node, variable);
                if (level_[other] < 0 &&
                    room_[node * count_ + variable] + room_[(other ^ 1) * count_ + (node >> 1)] >
                        2 * negligible_) {
                    sound = level_[other ^ 1] < 0 && !stuck_[variable];
                    level_[other] = 0;
                    queue_.push_back(other);
                }
            }
        }
        for (std::size_t at = 0; !sound && at < queue_.size(); ++at) {
            level_[queue_[at]] = -1;
        }
        return sound;
    }

    int count_ = 0;
    int sources_ = 0;
    double negligible_ = 0;
    std::vector<double> room_;          ///< By node and the other variable.
    std::vector<std::uint8_t> opposed_; ///< By both variables: whether their coupling is negative.
    std::vector<double> excess_;
    std::vector<int> level_;
    std::vector<int> next_; ///< Each node's first arc that may still lead somewhere.
    std::vector<int> queue_;
    std::vector<bool> stuck_; ///< Variables known to be halves in every optimum.
};

/// The score is written as a constant, plus or minus half of each variable's field, less the size
/// of each coupling that is not followed: a positive one by agreeing, a negative one by differing.
class DenseSolver final : public RelaxedSolver {
public:
    explicit DenseSolver(std::shared_ptr<const Coordinates> coordinates)
        : shape_(std::move(coordinates)), count_(shape_->variableCount()),
          couplings_(Eigen::MatrixXd::Zero(count_, count_)), fields_(count_), halves_(count_) {}

private:
    RelaxedResult run(const Problem& problem, const RunControl& control,
                      const SolveHooks& hooks) override {
        RelaxedResult result{.solver = "dense max-flow"};
        splitScores(problem);
        const double magnitude = reach_.sum() + fields_.cwiseAbs().sum();
        if (std::isfinite(magnitude + constant_)) {
            fixDominated();
            network_.build(couplings_, fields_, undecided_, 1e-15 * magnitude);
            if (!network_.saturate(control)) {
                return result;
            }
            network_.settleTies();
            result.upperBound = constant_ + network_.strandedExcess() / 2;
            for (int at = 0; at < std::ssize(undecided_); ++at) {
                halves_[undecided_[at]] = network_.value(at);
            }
            fillMarginals(problem, result);
            const double widest = std::max(result.upperBound, result.value) + 1e-15 * magnitude;
            if (boundsMeet(result.value, widest, exactTolerance, 0) ||
                boundsMeet(result.value, widest, exactTolerance, problem.scale())) {
                return result;
            }
        }
        // There are forbidden entries, or huge scores have drowned the small ones.
        general_ = general_ ? std::move(general_) : makeRelaxedSolver(shape_);
        return general_->solve(problem, control, hooks);
    }

    void splitScores(const Problem& problem) {
        const double* scores = problem.scores.data();
        constant_ = problem.constant;
        for (int variable = 0; variable < count_; ++variable, scores += 2) {
            fields_[variable] = scores[1] - scores[0];
            constant_ += scores[0];
        }
        for (int scope = 0; scope < shape_->scopeCount(); ++scope, scores += 4) {
            const int first = shape_->scope(scope)[0];
            const int second = shape_->scope(scope)[1];
            const double coupling = ((scores[0] - scores[1]) + (scores[3] - scores[2])) / 2;
            couplings_(first, second) = couplings_(second, first) = coupling;
            fields_[first] += scores[2] - scores[0] + coupling;
            fields_[second] += scores[1] - scores[0] + coupling;
            constant_ += scores[0] + (std::abs(coupling) - coupling) / 2;
        }
        reach_ = couplings_.cwiseAbs().colwise().sum();
        constant_ += fields_.sum() / 2;
    }

    /// A field that outweighs all its variable's couplings decides it, and that may decide others.
    void fixDominated() {
        undecided_.resize(count_);
        std::iota(undecided_.begin(), undecided_.end(), 0);
        for (std::size_t before = 0; before != undecided_.size();) {
            before = undecided_.size();
            std::erase_if(undecided_, [&](int variable) {
                const double field = fields_[variable];
                if (std::abs(field) < reach_[variable]) {
                    return false;
                }
                constant_ += (std::abs(field) - reach_[variable]) / 2;
                const auto column = couplings_.col(variable);
                halves_[variable] = field > 0 ? 2 : 0;
                fields_ += (field > 0 ? 1.0 : -1.0) * column;
                reach_ -= column.cwiseAbs();
                return true;
            });
        }
    }

    void fillMarginals(const Problem& problem, RelaxedResult& result) const {
        result.marginals.resize(shape_->size());
        double* next = result.marginals.data();
        for (int variable = 0; variable < count_; ++variable) {
            *next++ = 1 - 0.5 * halves_[variable];
            *next++ = 0.5 * halves_[variable];
        }
        for (int scope = 0; scope < shape_->scopeCount(); ++scope) {
            const auto pair = shape_->scope(scope);
            const int first = halves_[pair[0]];
            const int second = halves_[pair[1]];
            const int both = first == 1 && second == 1 && couplings_(pair[1], pair[0]) < 0
                                 ? 0
                                 : std::min(first, second);
            *next++ = 0.5 * (2 - first - second + both);
            *next++ = 0.5 * (second - both);
            *next++ = 0.5 * (first - both);
            *next++ = 0.5 * both;
        }
        using Flat = Eigen::Map<const Eigen::VectorXd>;
        result.value = problem.constant + Flat(problem.scores.data(), shape_->size())
                                              .dot(Flat(result.marginals.data(), shape_->size()));
    }

    std::shared_ptr<const Coordinates> shape_;
    int count_;
    Eigen::MatrixXd couplings_;
    Eigen::VectorXd fields_;
    Eigen::VectorXd reach_; ///< The summed size of each variable's couplings to undecided ones.
    double constant_ = 0;
    std::vector<int> halves_;
    std::vector<int> undecided_;
    LiteralNetwork network_;
    std::unique_ptr<RelaxedSolver> general_;
};

} // namespace

bool suitsDenseSolver(const Coordinates& coordinates) {
    const double count = coordinates.variableCount();
    return coordinates.isBinary() && coordinates.isPairwise() &&
           coordinates.variableEntries() == 2 * count &&
           coordinates.scopeCount() >= std::max(count, count * count / 8);
}

std::unique_ptr<RelaxedSolver> makeDenseSolver(std::shared_ptr<const Coordinates> coordinates) {
    return std::make_unique<DenseSolver>(std::move(coordinates));
}

} // namespace tightrope
