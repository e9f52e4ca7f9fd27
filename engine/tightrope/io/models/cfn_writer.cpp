#include <tightrope/io/models/cfn_writer.h>

#include <tightrope/core/words.h>
#include <tightrope/io/models/reading.h>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace tightrope {
namespace {

/// toulbar2 holds costs as 64-bit integers, in units of the bound's last decimal.
class FixedPoint {
public:
    explicit FixedPoint(const FactorGraph& graph) {
        double reach = 0; // No assignment's score is further from 0.
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            double largest = 0;
            for (const double score : graph.scores(factor)) {
                largest = score == forbidden ? largest : std::max(largest, std::abs(score));
            }
            reach += largest;
        }
        const double margin = reach > 0 ? std::pow(10, std::ceil(std::log10(reach)) - 1) : 1;
        bound_ = -reach - margin;
        penalty_ = 2 * bound_;
        constexpr double largestInteger = 1e17;
        const int most = static_cast<int>(std::floor(std::log10(largestInteger / -penalty_)));
        decimals_ = std::clamp(-static_cast<int>(std::floor(std::log10(margin))) + 1, 0, 300);
        double worst = 0;
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            for (const double score : graph.scores(factor)) {
                while (decimals_ < most && errorOf(score) > 0) {
                    ++decimals_;
                }
                worst = std::max(worst, errorOf(score));
            }
        }
        if (most < 0 || worst > 1e-7 * scoreScale(graph)) {
            throw Error("a CFN file holds 17 digits in fixed point, too few for both the largest "
                        "and the smallest of these scores; write a .LG file");
        }
    }

    std::string bound() const { return fmt::format("{:.{}f}", bound_, decimals_); }
    std::string text(double score) const {
        std::string digits =
            fmt::format("{:.{}f}", score == forbidden ? penalty_ : score, decimals_);
        if (decimals_ > 0) {
            digits.erase(digits.find_last_not_of('0') + 1);
            digits.erase(digits.size() - digits.ends_with('.'));
        }
        return digits == "-0" ? "0" : digits;
    }

private:
    double errorOf(double score) const {
        return score == forbidden ? 0 : std::abs(parseNumber(text(score)).value_or(0) - score);
    }

    double bound_ = 0;
    double penalty_ = 0;
    int decimals_ = 0;
};

/// Makes names distinct and plain enough for toulbar2, which splits even quoted ones at spaces.
class CfnNames {
public:
    explicit CfnNames(Written& written) : written_(written) {}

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
        if (plain != name && written_.warnings.empty()) {
            written_.warnings.push_back(
                fmt::format("names that CFN does not allow were changed, such as {} to {}",
                            inQuotes(name), inQuotes(plain)));
        }
        return '"' + plain + '"';
    }

private:
    Written& written_;
    std::unordered_set<std::string> taken_;
};

/// toulbar2 1.1 misreports the optimum when a full table has four or more variables, so those are
/// written as tuples.
std::string cfnCosts(const FactorGraph& graph, int factor, const FixedPoint& numbers) {
    const auto scope = graph.scope(factor);
    const bool tuples = scope.size() >= 4;
    std::vector<int> states(tuples ? scope.size() : 0);
    std::string list;
    for (const double score : graph.scores(factor)) {
        if (!tuples || score != forbidden) {
            list += list.empty() ? "" : ", ";
            list += tuples ? fmt::format("{}, ", fmt::join(states, ", ")) : "";
            list += numbers.text(score);
        }
        for (auto at = std::ssize(states) - 1; at >= 0 && ++states[at] == graph.states(scope[at]);
             --at) {
            states[at] = 0;
        }
    }
    return (tuples ? fmt::format("\"defaultcost\": {}, ", numbers.text(forbidden)) : "") +
           "\"costs\": [" + list + "]";
}

} // namespace

Written writeCfn(const FactorGraph& graph, const RunControl& control) {
    const FixedPoint numbers(graph);
    Written written;
    std::string& text = written.text;
    text = fmt::format("{{\n\"problem\": {{\"name\": \"model\", \"mustbe\": \">{}\"}},\n"
                       "\"variables\": {{",
                       numbers.bound());
    CfnNames variableNames(written);
    for (int variable = 0; variable < graph.variableCount(); ++variable) {
        text += fmt::format("{}\n  {}: ", variable > 0 ? "," : "",
                            variableNames.add(graph.variableName(variable)));
        if (!graph.hasStateNames(variable)) {
            text += fmt::to_string(graph.states(variable));
            continue;
        }
        CfnNames stateNames(written);
        for (int state = 0; state < graph.states(variable); ++state) {
            text += (state > 0 ? ", " : "[") + stateNames.add(graph.stateName(variable, state));
        }
        text += ']';
    }
    text += "\n},\n\"functions\": {";
    CfnNames factorNames(written);
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        stopWritingIfAsked(control);
        text += fmt::format("{}\n  {}: {{\"scope\": [{}], {}}}", factor > 0 ? "," : "",
                            factorNames.add(graph.factorName(factor)),
                            fmt::join(graph.scope(factor), ", "), cfnCosts(graph, factor, numbers));
    }
    text += "\n}\n}\n";
    return written;
}

} // namespace tightrope
