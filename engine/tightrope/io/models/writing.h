#pragma once

#include <tightrope/io/formats.h>
#include <tightrope/io/text/bytes.h>
#include <tightrope/model/factor_graph.h>

/// What the writers of models have in common.
namespace tightrope {

/// Looks for a stop once in many small steps, and throws Error if there is one.
class WritingPace {
public:
    explicit WritingPace(const RunControl& control) : control_(control) {}

    void step() {
        if (steps_++ % 16384 == 0) {
            stopWritingIfAsked(control_);
        }
    }

private:
    const RunControl& control_;
    std::uint64_t steps_ = 0;
};

/// toulbar2 1.1 misreads some tables whose scope is not in increasing order.
std::vector<int> sortedScope(const FactorGraph& graph, int factor);
/// A wide factor's table is worked out.
std::vector<double> scoresForSortedScope(const FactorGraph& graph, int factor, WritingPace& pace);
/// Lists the entries of a table over `scope` that differ from `otherwise`.
SparseTable sparseForm(const FactorGraph& graph, std::span<const int> scope,
                       std::span<const double> scores, double otherwise);
/// For a format that has only full tables. Throws Error, naming a factor, if they would be too
/// large.
void checkRulesExpand(const FactorGraph& graph);

/// The size of the score differences that matter, against which a writer judges what it would round
/// away: the median of those within a table that are below 1. Penalties do not change it.
double scoreScale(const FactorGraph& graph, WritingPace& pace);

/// For a format that has no place for FactorGraph::scoreToBeat().
void warnOfLostBound(const FactorGraph& graph, Written& written);
void warnOfLostNames(const FactorGraph& graph, Written& written);

} // namespace tightrope
