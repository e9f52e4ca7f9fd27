#pragma once

#include <tightrope/io/models/global_functions.h>
#include <tightrope/io/models/reading.h>

#include <deque>
#include <unordered_map>

namespace tightrope {

/// Gathers the functions of a WCSP or CFN file, and turns them into factors at the end. They must
/// wait because an entry is forbidden if the total cannot beat the bound, whatever the others give.
class CostNetwork {
public:
    explicit CostNetwork(Source& source) : source_(source) {}

    /// Its variables, to be looked up and named.
    FactorGraph& graph() { return graph_; }
    /// A negative number of states declares an interval variable, which is no different to us.
    int addVariable(std::int64_t states, std::string_view place);

    /// Starts a function, and returns its number. One of the four calls below must complete it.
    int addFunction(std::span<const int> scope, std::string_view place, std::string name = {});
    void setTable(int function, std::vector<double> scores);
    /// Of a tuple that is listed twice, the last counts. Returns whether there was such a tuple.
    bool setSparseTable(int function, SparseTable table);
    void setNamedFunction(int function, std::string_view type, FunctionParameters& parameters);
    /// Returns false if the two functions' domains differ in size.
    bool shareTable(int function, int owner);

    /// Only assignments that score more than `bound` are allowed.
    FactorGraph finish(double bound);

private:
    struct Function {
        std::string_view place;
        std::string name;
        std::int64_t scopeStart = 0;
        int arity = 0;
        int costs = -1;
    };
    struct Costs {
        std::variant<std::vector<double>, SparseTable, GlobalFunction> form;
        double best = 0;
        double worst = 0; ///< Known once it has a factor.
        int factor = -1;  ///< The first that was made from it.
    };

    std::span<const int> scopeOf(const Function& function) const;
    void setCosts(int function, Costs costs);
    /// Returns the least that the function's factors can score.
    double addFactors(Function& function, double bestOfOthers, double bound);
    double addRules(const Function& function, const GlobalFunction& global, double hardLoss);
    int addRule(const Function& function, WideRule rule);

    Source& source_;
    TableBudget budget_{source_, TableBudget::Tables::Sparse};
    FactorGraph graph_;
    std::vector<int> scopes_;
    std::deque<Function> functions_;
    std::deque<Costs> costs_;
    std::unordered_map<std::string, int> arithmetic_; ///< Places in costs_, by key.
};

} // namespace tightrope
