#include <tightrope/inference/tightening/frustrated_cycles.h>

#include <tightrope/inference/tightening/candidates.h>

#include <algorithm>
#include <array>
#include <queue>
#include <utility>

namespace tightrope {
namespace {

/// Two copies of each question, for an even and an odd number of changes so far. A path from a
/// question's even copy to its odd one that is shorter than 1 is a violated inequality (Barahona
/// and Mahjoub; Sontag and Jaakkola for more than two states).
class ParityGraph {
public:
    ParityGraph(const Coordinates& coordinates, std::span<const double> marginals,
                std::span<const char> fractional)
        : coordinates_(coordinates), marginals_(marginals) {
        for (int variable = 0; variable < coordinates.variableCount(); ++variable) {
            firstQuestion_.push_back(static_cast<int>(questions_.size()));
            const auto distribution = coordinates.ofVariable(marginals, variable);
            for (int state = 0; fractional[variable] != 0 && state < std::ssize(distribution);
                 ++state) {
                if (distribution[state] > integralTolerance) {
                    questions_.push_back({variable, state, {}});
                }
            }
            if (std::ssize(questions_) - firstQuestion_.back() == 2) {
                questions_.pop_back(); // It is the first one, negated.
            }
        }
        firstQuestion_.push_back(static_cast<int>(questions_.size()));
        for (int scope = 0; scope < coordinates.scopeCount(); ++scope) {
            for (const int first : coordinates.scope(scope)) {
                for (const int second : coordinates.scope(scope)) {
                    if (first < second && fractional[first] != 0 && fractional[second] != 0) {
                        join(scope, first, second);
                    }
                }
            }
        }
        lengths_.assign(2 * questions_.size(), -forbidden);
        previous_.resize(lengths_.size());
    }

    int questionCount() const { return static_cast<int>(questions_.size()); }

    /// What has been done since the last call.
    double takeWork() { return std::exchange(work_, 0); }

    int variableOf(int question) const { return questions_[question].variable; }

    std::optional<Obstruction> shortestOddCycle(int question) {
        // A small toll on each step prefers short cycles, which are cheap and easy to see.
        constexpr double toll = 1e-6;
        constexpr double longest = 1 - 1e-4;
        constexpr std::size_t mostVisits = 4000;
        using Arrival = std::pair<double, int>;
        std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> queue;
        std::vector<int> reached;
        const auto arrive = [&](int node, double length, int from) {
            constexpr double workPerEdge = 4;
            constexpr double workPerArrival = 60;
            work_ += workPerEdge;
            if (length < lengths_[node] && length < longest) {
                work_ += workPerArrival;
                lengths_[node] = length;
                previous_[node] = from;
                reached.push_back(node);
                queue.emplace(length, node);
            }
        };
        const int goal = 2 * question + 1;
        arrive(2 * question, 0, -1);
        while (!queue.empty() && queue.top().second != goal && reached.size() < mostVisits) {
            const auto [length, node] = queue.top();
            queue.pop();
            for (const auto& [other, differ] :
                 length > lengths_[node] ? std::span<const Edge>() : questions_[node / 2].edges) {
                arrive(2 * other + (node & 1), length + differ + toll, node);
                arrive(2 * other + 1 - (node & 1), length + 1 - differ + toll, node);
            }
        }
        std::optional<Obstruction> found;
        if (lengths_[goal] < longest) {
            found = cycleEndingAt(goal);
            found->violation =
                std::min(1.0, 1 - lengths_[goal] +
                                  toll * static_cast<double>(found->cluster.variables.size()));
        }
        for (const int node : reached) {
            lengths_[node] = -forbidden;
        }
        return found;
    }

private:
    struct Edge {
        int other;
        double differ; ///< The chance that the two answers differ.
    };
    struct Question {
        int variable;
        int state;
        std::vector<Edge> edges;
    };

    void join(int scope, int first, int second) {
        const int columns = coordinates_.states(second);
        std::vector<double> joint(coordinates_.states(first) * columns, 0);
        const auto table = jointOf(coordinates_, marginals_, scope);
        projectEntries(coordinates_, coordinates_.scope(scope), std::array{first, second},
                       [&](int entry, int projected) { joint[projected] += table[entry]; });
        constexpr double workPerEntry = 20;
        work_ += workPerEntry * static_cast<double>(table.size());
        // Summed from the joint table, so that beliefs which are not quite consistent will do.
        std::vector<double> firstChance(coordinates_.states(first), 0);
        std::vector<double> secondChance(columns, 0);
        for (int entry = 0; entry < std::ssize(joint); ++entry) {
            firstChance[entry / columns] += joint[entry];
            secondChance[entry % columns] += joint[entry];
        }
        for (int left = firstQuestion_[first]; left < firstQuestion_[first + 1]; ++left) {
            for (int right = firstQuestion_[second]; right < firstQuestion_[second + 1]; ++right) {
                const double both =
                    joint[questions_[left].state * columns + questions_[right].state];
                const double differ =
                    std::clamp(firstChance[questions_[left].state] +
                                   secondChance[questions_[right].state] - 2 * both,
                               0.0, 1.0);
                questions_[left].edges.push_back({right, differ});
                questions_[right].edges.push_back({left, differ});
            }
        }
    }

    /// The path may go out, round a cycle and back the same way; only the cycle is kept.
    Obstruction cycleEndingAt(int goal) const {
        std::vector<int> walk;
        for (int node = goal; node >= 0; node = previous_[node]) {
            const auto again = std::ranges::find(walk, node / 2);
            if (again != walk.end()) {
                walk.erase(walk.begin(), again);
                break;
            }
            walk.push_back(node / 2);
        }
        std::ranges::transform(walk, walk.begin(),
                               [&](int question) { return variableOf(question); });
        std::ranges::rotate(walk, std::ranges::min_element(walk));
        if (walk.size() > 2 && walk[1] > walk.back()) {
            std::reverse(walk.begin() + 1, walk.end());
        }
        return {{walk.size() > 2 ? Cluster::Kind::Cycle : Cluster::Kind::Joint, std::move(walk)}};
    }

    const Coordinates& coordinates_;
    std::span<const double> marginals_;
    std::vector<Question> questions_;
    std::vector<int> firstQuestion_;
    std::vector<double> lengths_;
    std::vector<int> previous_;
    double work_ = 0;
};

} // namespace

std::vector<Obstruction> frustratedCycles(const Coordinates& coordinates,
                                          std::span<const double> marginals,
                                          std::span<const char> fractional, Effort& effort) {
    ParityGraph graph(coordinates, marginals, fractional);
    std::vector<Obstruction> cycles;
    std::vector<int> uses(coordinates.variableCount(), 0);
    for (int question = 0; question < graph.questionCount() && effort.spend(graph.takeWork());
         ++question) {
        // A variable already on two of the cycles would mostly find them again.
        if (auto cycle = uses[graph.variableOf(question)] < 2 ? graph.shortestOddCycle(question)
                                                              : std::nullopt) {
            for (const int variable : cycle->cluster.variables) {
                ++uses[variable];
            }
            cycles.push_back(std::move(*cycle));
        }
    }
    return cycles;
}

} // namespace tightrope
