// Roof duality on a nearly complete graph, by Dinic's max-flow algorithm on a matrix of capacities.
#include <tightrope/inference/relaxed/roof_network.h>

#include <Eigen/Core>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace tightrope {
namespace {

/// Rows of bits, one bit for each node.
class NodeSets {
public:
    void reset(int rows, int nodes) {
        words_ = (nodes + 63) / 64;
        bits_.assign(rows * words_, 0);
    }
    /// Adds a node if `wanted`, without a branch.
    void insert(int row, int node, bool wanted = true) {
        bits_[row * words_ + node / 64] |= std::uint64_t{wanted} << (node % 64);
    }
    void erase(int row, int node) {
        bits_[row * words_ + node / 64] &= ~(std::uint64_t{1} << (node % 64));
    }
    /// The lowest node, from `start` on, that is in this row and in the other's; or -1.
    int firstShared(int row, const NodeSets& other, int otherRow, int start) const {
        for (int word = start / 64; word < words_; ++word) {
            if (const std::uint64_t shared =
                    bits_[row * words_ + word] & other.bits_[otherRow * words_ + word]) {
                return 64 * word + std::countr_zero(shared);
            }
        }
        return -1;
    }

private:
    int words_ = 0;
    std::vector<std::uint64_t> bits_;
};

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
        arcs_.reset(2 * count_, 2 * count_);
        for (int from = 0; from < count_; ++from) {
            excess_[2 * from] = fields[variables[from]];
            excess_[2 * from + 1] = -excess_[2 * from];
            const double* column = &couplings(0, variables[from]);
            double* room = &room_[2 * from * count_];
            for (int to = 0; to < count_; ++to) {
                const double size = room[to] = room[count_ + to] = std::abs(column[variables[to]]);
                const int opposed = column[variables[to]] < 0 ? 1 : 0;
                opposed_[from * count_ + to] = static_cast<std::uint8_t>(opposed);
                arcs_.insert(2 * from, 2 * to + opposed, size > negligible);
                arcs_.insert(2 * from + 1, 2 * to + 1 - opposed, size > negligible);
            }
        }
    }

    /// Moves excess to the nodes that lack it until no more can go. False if stopped.
    bool saturate(const RunControl& control) {
        while (findLevels()) {
            if (count_ > 100 && control.shouldStop()) {
                return false;
            }
            unblocked_.reset(level_[queue_.back()] + 2, 2 * count_);
            for (const int node : queue_) {
                unblocked_.insert(level_[node], node);
            }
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
        unreached_.reset(1, 2 * count_);
        for (int node = 0; node < 2 * count_; ++node) {
            unreached_.insert(0, node, excess_[node] <= negligible_);
            if (excess_[node] > negligible_) {
                level_[node] = 0;
                queue_.push_back(node);
            }
        }
        sources_ = static_cast<int>(queue_.size());
        bool found = false;
        for (std::size_t at = 0; at < queue_.size(); ++at) {
            const int node = queue_[at];
            for (int other = 0; (other = arcs_.firstShared(node, unreached_, 0, other)) >= 0;) {
                unreached_.erase(0, other);
                level_[other] = level_[node] + 1;
                queue_.push_back(other);
                found = found || excess_[other] < -negligible_;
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
        for (int other = 0; left > negligible_;) {
            other = arcs_.firstShared(node, unblocked_, level_[node] + 1, other);
            if (other < 0) {
                unblocked_.erase(level_[node], node);
                break;
            }
            double& room = room_[node * count_ + (other >> 1)];
            double& roomBack = room_[other * count_ + (node >> 1)];
            const double sent = push(other, std::min(left, room));
            room -= sent;
            roomBack += sent;
            left -= sent;
            arcs_.insert(other, node, roomBack > negligible_);
            if (room <= negligible_) {
                arcs_.erase(node, other);
            }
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
    NodeSets arcs_;      ///< By node: where its arcs with room lead.
    NodeSets unblocked_; ///< By level: the nodes that may still take flow in this phase.
    NodeSets unreached_;
    std::vector<int> queue_;
    std::vector<bool> stuck_; ///< Variables known to be halves in every optimum.
};

class DenseNetwork final : public RoofNetwork {
public:
    explicit DenseNetwork(const Coordinates& coordinates)
        : coordinates_(coordinates), count_(coordinates.variableCount()),
          couplings_(Eigen::MatrixXd::Zero(count_, count_)), halves_(count_) {}

    std::optional<double> solve(SpinModel& model, std::vector<double>* /*flows*/,
                                const RunControl& control) override {
        for (int scope = 0; scope < coordinates_.scopeCount(); ++scope) {
            const auto pair = coordinates_.scope(scope);
            couplings_(pair[0], pair[1]) = couplings_(pair[1], pair[0]) = model.couplings[scope];
        }
        fields_ = Eigen::Map<const Eigen::VectorXd>(model.fields.data(), count_);
        reach_ = couplings_.cwiseAbs().colwise().sum();
        constant_ = model.constant + fields_.sum() / 2;
        const double negligible = 1e-15 * (reach_.sum() + fields_.cwiseAbs().sum());
        fixDominated();
        network_.build(couplings_, fields_, undecided_, negligible);
        if (!network_.saturate(control)) {
            return std::nullopt;
        }
        network_.settleTies();
        for (int at = 0; at < std::ssize(undecided_); ++at) {
            halves_[undecided_[at]] = static_cast<char>(network_.value(at));
        }
        return constant_ + network_.strandedExcess() / 2;
    }

    std::span<const char> halves() const override { return halves_; }

private:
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

    const Coordinates& coordinates_;
    int count_;
    Eigen::MatrixXd couplings_;
    Eigen::VectorXd fields_;
    Eigen::VectorXd reach_; ///< The summed size of each variable's couplings to undecided ones.
    double constant_ = 0;   ///< The score, with each undecided field at its mean.
    std::vector<char> halves_;
    std::vector<int> undecided_;
    LiteralNetwork network_;
};

} // namespace

std::unique_ptr<RoofNetwork> makeDenseNetwork(const Coordinates& coordinates) {
    return std::make_unique<DenseNetwork>(coordinates);
}

} // namespace tightrope
