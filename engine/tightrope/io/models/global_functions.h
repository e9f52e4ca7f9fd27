#pragma once

#include <tightrope/io/text/source.h>
#include <tightrope/model/wide/wide_rule.h>

#include <functional>

/// The cost functions that toulbar2 knows by name. WCSP and CFN give them the same parameters.
namespace tightrope {

/// One function's parameters, however the format lays them out. They are asked for in WCSP's order,
/// by CFN's tags. Every word that comes back is a place in the file.
class FunctionParameters {
public:
    using Words = std::vector<std::string_view>;

    virtual ~FunctionParameters() = default;

    virtual std::string_view word(std::string_view tag) = 0;
    /// Tuples of `width` words, end to end. WCSP gives their number first, unless `count` does.
    virtual Words list(std::string_view tag, int width, std::optional<std::int64_t> count = {}) = 0;
    /// So many lists, each as list() gives it.
    virtual std::vector<Words> lists(std::string_view tag, int width, std::int64_t count) = 0;
    /// How many tuples a later list will hold, if the format says so beforehand.
    virtual std::optional<std::int64_t> earlyCount() = 0;
    virtual double scoreOfCost(std::string_view word) const = 0;
    virtual int variableNamed(std::string_view word) const = 0;
};

/// A function of the distance between two variables' states, such as `>=` or `disj`.
struct ArithmeticFunction {
    std::function<double(std::int64_t first, std::int64_t second)> score;
    std::string key; ///< The same for functions that differ only in their scopes.
};

/// A function as rules whose scores add up to it. Which costs are hard is known only when the whole
/// file has been read, so the rules are made then.
struct GlobalFunction {
    using AddRule = std::function<void(WideRule)>;

    double best = 0; ///< It scores no more than this.
    /// Whatever scores `hardLoss` or more below `best` becomes forbidden.
    std::function<void(double hardLoss, const AddRule&)> makeRules;
};

struct FunctionHeading {
    std::string_view type; ///< A place in the file.
    std::span<const int> scope;
    std::vector<int> stateCounts;
};

bool isArithmetic(std::string_view type);
ArithmeticFunction readArithmeticFunction(const Source& source, const FunctionHeading& heading,
                                          FunctionParameters& parameters);
/// Refuses a type that no rule expresses.
GlobalFunction readGlobalFunction(const Source& source, const FunctionHeading& heading,
                                  FunctionParameters& parameters);

} // namespace tightrope
