#include <tightrope/inference/proving/dual_shifts.h>

#include <tightrope/model/wide/rule_diagrams.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

namespace tightrope::proof {
namespace {

class DualShifter {
public:
    DualShifter(ProofWriter& writer, const FactorGraph& graph, const RegionGraph& regions,
                std::span<const double> messages, double unit)
        : writer_(writer), graph_(graph), regions_(regions), coordinates_(regions.coordinates()),
          messages_(messages), unit_(unit), counterparts_(regions.regionCount()),
          layerRegions_(coordinates_.layers().size()) {}

    void run(std::span<const Chain> chains) {
        matchTables();
        matchChains(chains);
        for (int index = 0; index < regions_.linkCount(); ++index) {
            const RegionGraph::Link& link = regions_.link(index);
            shift(counterparts_[link.child], counterparts_[link.parent],
                  regions_.variables(link.child),
                  [&](int entry) { return messages_[link.message + entry]; });
        }
        for (std::size_t index = 0; index < layerRegions_.size(); ++index) {
            const Coordinates::Layer& layer = coordinates_.layers()[index];
            shift(layer.variable, layerRegions_[index], std::span(&layer.variable, 1),
                  [&](int state) { return messages_[layer.labelOffset + layer.labels[state]]; });
        }
        if (!chains_.empty() ||
            std::ranges::any_of(messages_, [](double value) { return !std::isfinite(value); })) {
            dropUnsupportedRows();
        }
        for (const Chain& chain : chains_) {
            gatherAtStart(chain);
        }
    }

private:
    /// The solvers add up the tables over the same variables.
    void matchTables() {
        const int variables = graph_.variableCount();
        std::vector<std::vector<int>> parts(variables + coordinates_.scopeCount());
        for (int variable = 0; variable < variables; ++variable) {
            parts[variable].push_back(variable);
        }
        for (int factor = 0; factor < graph_.factorCount(); ++factor) {
            std::vector<int> scope = writer_.region(variables + factor).variables;
            std::ranges::sort(scope);
            if (!scope.empty()) {
                parts[scope.size() == 1 ? scope[0]
                                        : variables + coordinates_.findScope(scope).value()]
                    .push_back(variables + factor);
            }
        }
        for (int region = 0; region < regions_.regionCount(); ++region) {
            const bool isCluster = region >= std::ssize(parts);
            counterparts_[region] =
                isCluster ? writer_.addRegion(regions_.variables(region)) : parts[region][0];
            if (!isCluster && parts[region].size() > 1) {
                writer_.join(parts[region], {});
            }
        }
    }

    /// A factor's chains come in the order of its diagrams.
    void matchChains(std::span<const Chain> chains) {
        std::vector<int> regionOf(graph_.variableCount());
        int placed = 0;
        int within = 0;
        for (std::size_t index = 0; index < chains.size(); ++index) {
            const Chain& chain = chains[index];
            within = index > 0 && chains[index - 1].factor == chain.factor ? within + 1 : 0;
            const std::vector<int>& read =
                graph_.wideFactor(chain.factor).diagrams.at(within).variables;
            if (read.size() == 1) {
                foldInto(graph_.scope(chain.factor)[read[0]], chain);
                continue;
            }
            chains_.push_back(chain);
            if (read.empty()) {
                continue;
            }
            for (int region = chain.firstRegion + 1; region < chain.lastRegion; ++region) {
                regionOf[writer_.region(region).variables[1]] = region;
            }
            const Coordinates::PlacedDiagram& diagram = coordinates_.diagrams()[placed++];
            for (std::size_t layer = 0; layer < diagram.variables.size(); ++layer) {
                layerRegions_[diagram.firstLayer + layer] = regionOf[diagram.variables[layer]];
            }
        }
    }

    /// The solvers take a chain on which only one variable matters for scores of its states.
    void foldInto(int variable, const Chain& chain) {
        for (int region = chain.firstRegion + 1; region <= chain.lastRegion; ++region) {
            std::vector<int> done = writer_.region(region).variables;
            done.resize(region < chain.lastRegion && done[1] != variable ? 2 : 1);
            writer_.join(std::array{chain.firstRegion, region}, done);
        }
        writer_.join(std::array{variable, chain.firstRegion}, {});
    }

    void shift(int from, int to, Numbers variables, const auto& messageAt) {
        const std::vector<Key> keys = everyKey(writer_.state().variables(), variables);
        amounts_.clear();
        for (int entry = 0; entry < std::ssize(keys); ++entry) {
            if (const double value = unit_ * messageAt(entry); value != 0 && std::isfinite(value)) {
                amounts_.push_back({keys[entry], value});
            }
        }
        writer_.shift(from, to, variables, amounts_);
    }

    /// A message that is not a number rules an entry out, which arc consistency then justifies.
    void dropUnsupportedRows() {
        struct Meeting {
            std::vector<int> variables;
            std::vector<int> regions;
        };
        std::vector<Meeting> meetings;
        for (int child = 0; child < regions_.regionCount(); ++child) {
            const Numbers variables = regions_.variables(child);
            Meeting meeting{{variables.begin(), variables.end()}, {counterparts_[child]}};
            for (const int link : regions_.parentLinks(child)) {
                meeting.regions.push_back(counterparts_[regions_.link(link).parent]);
            }
            for (const int layer : regions_.layersOf(child)) {
                meeting.regions.push_back(layerRegions_[layer]);
            }
            if (meeting.regions.size() > 1) {
                meetings.push_back(std::move(meeting));
            }
        }
        for (const Chain& chain : chains_) {
            for (int region = chain.lastRegion; region > chain.firstRegion; --region) {
                meetings.push_back({{writer_.region(region).variables[0]}, {region - 1, region}});
            }
        }
        std::vector<std::vector<int>> meetingsOf(writer_.state().regionCount());
        std::deque<int> queue;
        for (int index = 0; index < std::ssize(meetings); ++index) {
            queue.push_back(index);
            for (const int region : meetings[index].regions) {
                meetingsOf[region].push_back(index);
            }
        }
        std::vector<char> isQueued(meetings.size(), 1);
        for (; !queue.empty() && !writer_.isSettled(); queue.pop_front()) {
            const Meeting& meeting = meetings[queue.front()];
            const bool hasShrunk = writer_.prune(meeting.regions, meeting.variables);
            for (const int region : hasShrunk ? Numbers(meeting.regions) : Numbers()) {
                for (const int other : meetingsOf[region]) {
                    if (std::exchange(isQueued[other], 1) == 0) {
                        queue.push_back(other);
                    }
                }
            }
            isQueued[queue.front()] = 0;
        }
    }

    /// Dynamic programming, after which the chain's best scores add up to its best path.
    void gatherAtStart(const Chain& chain) {
        for (int index = chain.lastRegion; index > chain.firstRegion && !writer_.isSettled();
             --index) {
            const Region& region = writer_.region(index);
            const std::array hidden{region.variables[0]};
            amounts_.clear();
            for (const Row& row : Maxima(writer_.state().variables(), region, hidden).rows) {
                if (row.score != region.best) {
                    // A little less than all, lest rounding lift a huge penalty above the best row.
                    amounts_.push_back(
                        {row.key, writer_.real(row.score - region.best) * (1 - 0x1p-50)});
                }
            }
            writer_.shift(index, index - 1, hidden, amounts_);
        }
    }

    ProofWriter& writer_;
    const FactorGraph& graph_;
    const RegionGraph& regions_;
    const Coordinates& coordinates_;
    std::span<const double> messages_;
    double unit_;
    std::vector<int> counterparts_; ///< For each of the solver's regions, the proof's.
    std::vector<int> layerRegions_; ///< The same for the layers of its diagrams.
    std::vector<Chain> chains_;     ///< Those that were not folded into a variable.
    std::vector<Amount> amounts_;
};

} // namespace

void shiftByDual(ProofWriter& writer, const FactorGraph& graph, std::span<const Chain> chains,
                 const RegionGraph& regions, std::span<const double> messages, double unit) {
    DualShifter(writer, graph, regions, messages, unit).run(chains);
}

} // namespace tightrope::proof
