#include <tightrope/io/models/cfn_writer.h>

#include <tightrope/core/words.h>
#include <tightrope/io/models/cost_functions.h>
#include <tightrope/io/models/factor_range.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace tightrope {
namespace {

/// The bound, and scores as its kind of cost. toulbar2 counts in units of the bound's last decimal.
class CfnNumbers {
public:
    CfnNumbers(const FactorGraph& graph, std::span<const CostFunction> functions, WritingPace& pace,
               Written& written) {
        double reach = 0; // No assignment's score is further from 0.
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            pace.step();
            const auto [least, most] = factorRange(graph, factor);
            reach += std::max(-least, most);
        }
        const double margin = reach > 0 ? std::pow(10, std::ceil(std::log10(reach)) - 1) : 1;
        // toulbar2 drops the sign of a bound between -1 and 0. So we choose none there, and if the
        // model has one, the direction that avoids it. Named functions are made for minimising.
        const double belowAll = std::min(-reach - margin, -1.0);
        const bool bounded = graph.scoreToBeat() >= belowAll;
        bound_ = bounded ? *graph.scoreToBeat() : belowAll;
        const bool hasNamed = std::ranges::any_of(functions, [](const CostFunction& function) {
            return std::holds_alternative<NamedFunction>(function.form);
        });
        sign_ = (std::abs(bound_) < 1 && bound_ != 0 ? bound_ < 0 : hasNamed) ? -1 : 1;
        penalty_ = belowAll - reach - margin;
        // toulbar2 1.1 can abort in the flows behind these two if a cost has more than 15 digits.
        const bool hasFlows = std::ranges::any_of(functions, [](const CostFunction& function) {
            const auto* named = std::get_if<NamedFunction>(&function.form);
            return named != nullptr && (named->type == "salldiff" || named->type == "sgcc");
        });
        const int digits = hasFlows ? 15 : 17;
        unit_.emplace(graph, functions, bounded ? bound_ : 0, std::max(-penalty_, bound_), digits,
                      1 - std::floor(std::log10(margin)), pace, written);
    }

    std::string mustBe() const {
        return fmt::format("{}{:.{}f}", sign_ > 0 ? '>' : '<', sign_ * bound_ + 0.0,
                           unit_->decimals());
    }
    std::string text(double score) const {
        return unit_->text(sign_ * (score == forbidden ? penalty_ : score));
    }

private:
    double bound_ = 0;
    double penalty_ = 0; ///< Keeps any assignment that has it from beating the bound.
    double sign_ = 1;
    std::optional<DecimalUnit> unit_;
};

/// Makes names distinct and plain enough for toulbar2, which splits even quoted ones at spaces.
class CfnNames {
public:
    /// The first change sets `warning`.
    explicit CfnNames(std::string& warning) : warning_(warning) {}

    std::string add(const std::string& name) {
        std::string plain = name;
        std::ranges::replace_if(
            plain,
            [](unsigned char c) {
                return c <= ' ' || std::string_view("/#[]{}:,\"\\").find(static_cast<char>(c)) !=
                                       std::string::npos;
            },
            '_');
        if (plain.empty() ||
            std::string_view("0123456789-.+").find(plain[0]) != std::string::npos) {
            plain.insert(0, "_");
        }
        while (!taken_.insert(plain).second) {
            plain += fmt::format("_{}", taken_.size());
        }
        if (plain != name && warning_.empty()) {
            warning_ = fmt::format("names that CFN does not allow were changed, such as {} to {}",
                                   inQuotes(name), inQuotes(plain));
        }
        return '"' + plain + '"';
    }

private:
    std::string& warning_;
    std::unordered_set<std::string> taken_;
};

std::string cfnTuples(const SparseTable& table, std::size_t arity, const CfnNumbers& numbers,
                      WritingPace& pace) {
    std::string list;
    for (std::size_t entry = 0; entry < table.scores.size(); ++entry) {
        pace.step();
        list += fmt::format("{}{}, {}", entry > 0 ? ", " : "",
                            fmt::join(std::span(table.states).subspan(entry * arity, arity), ", "),
                            numbers.text(table.scores[entry]));
    }
    return fmt::format(R"("defaultcost": {}, "costs": [{}])", numbers.text(table.otherwise), list);
}

std::string cfnParameter(const NamedFunction::Parameter& parameter, const CfnNumbers& numbers,
                         WritingPace& pace) {
    std::string list;
    for (int index = 0; const ParameterValue& value : parameter.values) {
        pace.step();
        list += index > 0 ? ", " : "";
        list += parameter.width > 1 && index % parameter.width == 0 ? "[" : "";
        if (const auto* word = std::get_if<std::string_view>(&value)) {
            list += fmt::format("\"{}\"", *word);
        } else {
            const auto* score = std::get_if<double>(&value);
            list += score ? numbers.text(*score) : std::to_string(std::get<std::int64_t>(value));
        }
        ++index;
        list += parameter.width > 1 && index % parameter.width == 0 ? "]" : "";
    }
    return fmt::format("\"{}\": {}", parameter.tag, parameter.width > 0 ? '[' + list + ']' : list);
}

std::string cfnCosts(const FactorGraph& graph, const CostFunction& function,
                     const CfnNumbers& numbers, WritingPace& pace) {
    std::vector<std::string> items;
    if (const auto* named = std::get_if<NamedFunction>(&function.form)) {
        for (const NamedFunction::Parameter& parameter : named->parameters) {
            items.push_back(cfnParameter(parameter, numbers, pace));
        }
        return fmt::format(R"("type": "{}", "params": {{{}}})", named->type,
                           fmt::join(items, ", "));
    }
    const std::size_t arity = function.scope.size();
    if (const auto* table = std::get_if<SparseTable>(&function.form)) {
        return arity > 0 ? cfnTuples(*table, arity, numbers, pace)
                         : fmt::format(R"("costs": [{}])", numbers.text(table->otherwise));
    }
    const std::vector<double> scores = scoresForSortedScope(graph, function.factor, pace);
    // toulbar2 1.1 misreports the optimum when a full table has four or more variables.
    if (arity >= 4) {
        return cfnTuples(sparseForm(graph, function.scope, scores, forbidden), arity, numbers,
                         pace);
    }
    std::string list;
    for (const double score : scores) {
        pace.step();
        list.append(list.empty() ? "" : ", ").append(numbers.text(score));
    }
    return "\"costs\": [" + list + "]";
}

/// toulbar2 shares only tables of two or three variables, and wants them after their other users.
std::string cfnFunctions(const FactorGraph& graph, std::span<const CostFunction> functions,
                         const CfnNumbers& numbers, CfnNames names, WritingPace& pace) {
    std::vector<std::string> titles;
    std::vector<std::size_t> lastUsers(functions.size());
    for (std::size_t index = 0, part = 0; index < functions.size(); ++index) {
        pace.step();
        const int factor = functions[index].factor;
        part = index > 0 && functions[index - 1].factor == factor ? part + 1 : 1;
        titles.push_back(
            names.add(graph.factorName(factor) + (part > 1 ? fmt::format(".{}", part) : "")));
        lastUsers[functions[index].original] = index;
    }
    std::string text;
    for (std::size_t index = 0; index < functions.size(); ++index) {
        pace.step();
        const CostFunction& function = functions[index];
        const std::size_t owner = lastUsers[function.original];
        const bool shares =
            owner != index && (function.scope.size() == 2 || function.scope.size() == 3);
        text += fmt::format("{}\n  {}: {{\"scope\": [{}], {}}}", index > 0 ? "," : "",
                            titles[index], fmt::join(function.scope, ", "),
                            shares ? "\"costs\": " + titles[owner]
                                   : cfnCosts(graph, function, numbers, pace));
    }
    return text;
}

} // namespace

Written writeCfn(const FactorGraph& graph, const RunControl& control) {
    Written written;
    WritingPace pace(control);
    const std::vector<CostFunction> functions = costFunctions(graph, pace, written);
    const CfnNumbers numbers(graph, functions, pace, written);
    std::string renaming;
    std::string& text = written.text;
    text = fmt::format("{{\n\"problem\": {{\"name\": \"model\", \"mustbe\": \"{}\"}},\n"
                       "\"variables\": {{",
                       numbers.mustBe());
    CfnNames variableNames(renaming);
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        pace.step();
        text += fmt::format("{}\n  {}: ", variable > 0 ? "," : "",
                            variableNames.add(graph.variableName(variable)));
        if (!graph.hasStateNames(variable)) {
            text += fmt::to_string(graph.states(variable));
            continue;
        }
        CfnNames stateNames(renaming);
        for (int state = 0; state < graph.states(variable); ++state) {
            text += (state > 0 ? ", " : "[") + stateNames.add(graph.stateName(variable, state));
        }
        text += ']';
    }
    text += "\n},\n\"functions\": {";
    text += cfnFunctions(graph, functions, numbers, CfnNames(renaming), pace);
    text += "\n}\n}\n";
    if (!renaming.empty()) {
        written.warnings.push_back(renaming);
    }
    return written;
}

} // namespace tightrope
