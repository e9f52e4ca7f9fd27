#include <tightrope/io/models/cfn_writer.h>

#include <tightrope/core/words.h>
#include <tightrope/io/models/writing.h>
#include <tightrope/model/score_range.h>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace tightrope {
namespace {

/// toulbar2 holds costs as 64-bit integers, in units of the bound's last decimal.
class FixedPoint {
public:
    FixedPoint(const FactorGraph& graph, WritingPace& pace, Written& written) {
        double reach = 0; // No assignment's score is further from 0.
        for (int factor = 0; factor < graph.factorCount(); ++factor) {
            pace.step();
            const auto [least, most] = allowedRange(graph.scores(factor));
            reach += std::max(-least, most);
        }
        const double margin = reach > 0 ? std::pow(10, std::ceil(std::log10(reach)) - 1) : 1;
        // toulbar2 drops the sign of a bound between -1 and 0. So we choose none there, and turn
        // a model that has one into a minimisation.
        const double belowAll = std::min(-reach - margin, -1.0);
        const bool bounded = graph.scoreToBeat() >= belowAll;
        bound_ = bounded ? *graph.scoreToBeat() : belowAll;
        sign_ = bound_ > -1 && bound_ < 0 ? -1 : 1;
        penalty_ = belowAll - reach - margin;
        constexpr double largestInteger = 1e17;
        const double most = std::floor(std::log10(largestInteger / std::max(-penalty_, bound_)));
        decimals_ = static_cast<int>(
            std::clamp(1 - std::floor(std::log10(margin)), 0.0, std::max(most, 0.0)));
        double worst = 0;
        const auto fit = [&](double score) {
            pace.step();
            double error = errorOf(score);
            for (; decimals_ < most && error > 0; error = errorOf(score)) {
                ++decimals_;
            }
            worst = std::max(worst, error);
        };
        for (int factor = 0; factor < graph.factorCount() && most >= 0; ++factor) {
            std::ranges::for_each(graph.scores(factor), fit);
        }
        fit(bounded ? bound_ : 0);
        const double scale = scoreScale(graph, pace);
        if (most < 0 || worst > 1e-7 * scale) {
            throw Error("a CFN file holds 17 digits in fixed point, too few for both the largest "
                        "and the smallest of these scores; write a .LG file");
        }
        if (worst > 1e-12 * scale) {
            written.warnings.push_back(fmt::format(
                "scores were rounded to {} decimals; a .LG file keeps every digit", decimals_));
        }
    }

    std::string mustBe() const {
        return fmt::format("{}{:.{}f}", sign_ > 0 ? '>' : '<', sign_ * bound_ + 0.0, decimals_);
    }
    std::string text(double score) const {
        std::string digits =
            fmt::format("{:.{}f}", sign_ * (score == forbidden ? penalty_ : score), decimals_);
        if (decimals_ > 0) {
            digits.erase(digits.find_last_not_of('0') + 1);
            digits.erase(digits.size() - digits.ends_with('.'));
        }
        return digits == "-0" ? "0" : digits;
    }

private:
    double errorOf(double score) const {
        return score == forbidden ? 0
                                  : std::abs(parseNumber(text(score)).value_or(0) - sign_ * score);
    }

    double bound_ = 0;
    double penalty_ = 0; ///< Keeps any assignment that has it from beating the bound.
    double sign_ = 1;
    int decimals_ = 0;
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

/// toulbar2 1.1 misreports the optimum when a full table has four or more variables, so those are
/// written as tuples.
std::string cfnCosts(const FactorGraph& graph, int factor, const FixedPoint& numbers,
                     WritingPace& pace) {
    const auto scope = sortedScope(graph, factor);
    const bool tuples = scope.size() >= 4;
    std::vector<int> states(tuples ? scope.size() : 0);
    std::string list;
    for (const double score : scoresForSortedScope(graph, factor, pace)) {
        pace.step();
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
    Written written;
    WritingPace pace(control);
    const FixedPoint numbers(graph, pace, written);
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
    CfnNames factorNames(renaming);
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        text += fmt::format("{}\n  {}: {{\"scope\": [{}], {}}}", factor > 0 ? "," : "",
                            factorNames.add(graph.factorName(factor)),
                            fmt::join(sortedScope(graph, factor), ", "),
                            cfnCosts(graph, factor, numbers, pace));
    }
    text += "\n}\n}\n";
    if (!renaming.empty()) {
        written.warnings.push_back(renaming);
    }
    return written;
}

} // namespace tightrope
