#pragma once

#include <tightrope/io/models/reading.h>

#include <unordered_map>

namespace tightrope {

/// Builds a Bayesian network from named variables, and tables in which the child changes fastest.
class BayesianNetwork {
public:
    explicit BayesianNetwork(Source& source) : source_(source) {}

    /// States whose names are all empty go by their numbers.
    void addVariable(const std::string& name, std::vector<std::string> states,
                     std::string_view place);
    int variableNamed(std::string_view name, std::string_view place) const;
    int states(int variable) const { return graph_.states(variable); }
    /// Checks the scope.
    std::int64_t tableSize(std::span<const int> scope, std::string_view place);
    /// The scope holds the parents, and then the child.
    void addTable(std::span<const int> scope, std::span<const double> scores,
                  std::string_view place);
    /// Refuses a variable without a table: a file that is cut short may show in no other way.
    FactorGraph finish();

private:
    Source& source_;
    TableBudget budget_{source_, TableBudget::Tables::Sparse};
    FactorGraph graph_;
    std::unordered_map<std::string, int> variables_;
    std::vector<std::string_view> places_;
    std::vector<bool> hasTable_;
};

} // namespace tightrope
