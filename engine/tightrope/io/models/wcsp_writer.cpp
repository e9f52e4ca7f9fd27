// WCSP's costs are whole and never negative. So a function that has positive scores is measured
// from its best one, and all are multiplied by one power of ten.
#include <tightrope/io/models/wcsp_writer.h>

#include <tightrope/io/models/cost_functions.h>
#include <tightrope/io/models/factor_range.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tightrope {
namespace {

/// So many digits stay exact in the doubles that we read them back into.
constexpr int wcspDigits = 15;

double bestOrZero(std::span<const double> scores) {
    return scores.empty() ? 0 : std::max(0.0, std::ranges::max(scores));
}

double bestOrZero(const NamedFunction::Parameter& parameter) {
    double best = 0;
    for (const ParameterValue& value : parameter.values) {
        best =
            std::holds_alternative<double>(value) ? std::max(best, std::get<double>(value)) : best;
    }
    return best;
}

class WcspWriter {
public:
    WcspWriter(const FactorGraph& graph, const RunControl& control)
        : graph_(graph), pace_(control), functions_(costFunctions(graph, pace_, written_)) {}

    Written write() {
        chooseUnit();
        std::string& text = written_.text;
        text = fmt::format("model {} {} {} {}\n{}\n", graph_.variableCount(), graph_.maxStates(),
                           functions_.size(), top_, fmt::join(graph_.stateCounts(), " "));
        std::vector<bool> isShared(functions_.size());
        for (int index = 0; index < std::ssize(functions_); ++index) {
            const int original = functions_[index].original;
            isShared[original] = isShared[original] || original != index;
        }
        for (int index = 0; index < std::ssize(functions_); ++index) {
            pace_.step();
            const CostFunction& function = functions_[index];
            if (const auto* named = std::get_if<NamedFunction>(&function.form)) {
                writeNamed(function.scope, *named);
            } else if (const auto shared = shared_.find(function.original);
                       shared != shared_.end()) {
                text += fmt::format("{} {} {} -{}\n", function.scope.size(),
                                    fmt::join(function.scope, " "), shared->second.second,
                                    shared->second.first);
            } else {
                writeTable(index, isShared[index]);
            }
        }
        warnOfLostNames(graph_, written_);
        return std::move(written_);
    }

private:
    /// For each function, the scores from which its parts are measured, and how often each counts.
    template <class Use>
    void forEachShift(const Use& use) {
        std::vector<double> shifts;
        for (const CostFunction& function : functions_) {
            if (const auto* named = std::get_if<NamedFunction>(&function.form)) {
                for (const NamedFunction::Parameter& parameter : named->parameters) {
                    use(bestOrZero(parameter), parameter.uses);
                }
            }
            shifts.push_back(function.original < std::ssize(shifts) ? shifts[function.original]
                                                                    : tableShift(function));
            use(shifts.back(), 1);
        }
    }

    double tableShift(const CostFunction& function) {
        if (const auto* table = std::get_if<SparseTable>(&function.form)) {
            return std::max(bestOrZero(table->scores), table->otherwise);
        }
        return std::holds_alternative<CostFunction::FullTable>(function.form)
                   ? bestOrZero(scoresForSortedScope(graph_, function.factor, pace_))
                   : 0;
    }

    void chooseUnit() {
        double shift = 0;
        forEachShift([&](double own, int uses) { shift += own * uses; });
        double worst = 0;
        for (int factor = 0; factor < graph_.factorCount(); ++factor) {
            pace_.step();
            worst += factorRange(graph_, factor).first;
        }
        const bool isBounded = graph_.scoreToBeat() >= worst;
        const double bound = isBounded ? std::min(*graph_.scoreToBeat(), shift) : 0;
        const double largest = shift - std::min(worst, 0.0);
        unit_.emplace(graph_, functions_, bound, largest > 0 ? largest : 1, wcspDigits, 0, pace_,
                      written_);
        std::int64_t offset = 0;
        forEachShift([&](double own, int uses) { offset += unit_->units(own) * uses; });
        top_ = std::max<std::int64_t>(0, offset - unit_->units(isBounded ? bound : worst));
        // Rounding may have raised the worst assignment's cost a little.
        top_ += isBounded ? 0 : unit_->isExact() ? 1 : 1 + top_ / 100;
        if (offset != 0 || unit_->decimals() > 0) {
            written_.warnings.push_back(fmt::format(
                "WCSP holds only whole costs of 0 or more, so an assignment costs {} minus 1{} "
                "times its score; a .cfn file keeps the scores",
                offset, std::string(unit_->decimals(), '0')));
        }
    }

    /// At least 1 if it is forbidden, even when the bound is 0.
    std::int64_t costOf(double score, double shift) const {
        const std::int64_t hard = std::max<std::int64_t>(top_, 1);
        return shift - score > 2e15 * std::pow(0.1, unit_->decimals())
                   ? hard
                   : std::min(hard, unit_->units(shift) - unit_->units(score));
    }

    void writeNamed(std::span<const int> scope, const NamedFunction& named) {
        std::string& text = written_.text;
        text += fmt::format("{} {} -1 {}", scope.size(), fmt::join(scope, " "), named.type);
        for (const NamedFunction::Parameter& parameter : named.parameters) {
            if (parameter.width > 0 && parameter.isCounted) {
                text += fmt::format(" {}", parameter.values.size() / parameter.width);
            }
            const double shift = bestOrZero(parameter);
            for (ParameterValue value : parameter.values) {
                pace_.step();
                if (const double* score = std::get_if<double>(&value)) {
                    value = costOf(*score, shift);
                }
                std::visit([&](auto own) { text += fmt::format(" {}", own); }, value);
            }
        }
        text += '\n';
    }

    void writeTable(int index, bool isShared) {
        const CostFunction& function = functions_[index];
        const auto* sparse = std::get_if<SparseTable>(&function.form);
        const SparseTable table = sparse ? *sparse : listedTable(function);
        const double shift = std::max(bestOrZero(table.scores), table.otherwise);
        const std::int64_t otherwise = costOf(table.otherwise, shift);
        const std::size_t arity = function.scope.size();
        // toulbar2 gives no number to a wide table without tuples.
        isShared = isShared && !table.scores.empty() && arity > 0;
        if (isShared) {
            shared_.emplace(index, std::pair(shared_.size() + 1, otherwise));
        }
        written_.text += fmt::format("{}{} {}{}{} {}\n", isShared ? "-" : "", arity,
                                     fmt::join(function.scope, " "), arity > 0 ? " " : "",
                                     otherwise, table.scores.size());
        for (std::size_t entry = 0; entry < table.scores.size(); ++entry) {
            pace_.step();
            fmt::format_to(std::back_inserter(written_.text), "{} {}\n",
                           fmt::join(std::span(table.states).subspan(entry * arity, arity), " "),
                           costOf(table.scores[entry], shift));
        }
    }

    /// The entries of a full table that differ from its most common one.
    SparseTable listedTable(const CostFunction& function) {
        const std::vector<double> scores = scoresForSortedScope(graph_, function.factor, pace_);
        std::map<double, std::size_t> counts;
        for (const double score : scores) {
            pace_.step();
            ++counts[score];
        }
        const auto countOf = [](const auto& entry) { return entry.second; };
        return sparseForm(graph_, function.scope, scores,
                          std::ranges::max_element(counts, {}, countOf)->first);
    }

    const FactorGraph& graph_;
    WritingPace pace_;
    Written written_;
    std::vector<CostFunction> functions_;
    std::optional<DecimalUnit> unit_;
    std::int64_t top_ = 0;
    /// By function: a shared table's number, and its default cost.
    std::map<int, std::pair<std::size_t, std::int64_t>> shared_;
};

} // namespace

Written writeWcsp(const FactorGraph& graph, const RunControl& control) {
    return WcspWriter(graph, control).write();
}

} // namespace tightrope
