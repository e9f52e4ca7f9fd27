// A minimal conflict by deletion: members are left out for as long as the rest stay infeasible.
// Each proof of infeasibility also drops the members that it did not use, and each assignment
// shows more members to be needed, by model rotation (Belov and Marques-Silva, 2011).
#include <tightrope/inference/questions/conflict.h>

#include <tightrope/inference/questions/conflict_members.h>

#include <algorithm>
#include <utility>

namespace tightrope {
namespace {

class ConflictFinder {
public:
    ConflictFinder(const FactorGraph& graph, bool usesScoreToBeat, const RunControl& control)
        : graph_(graph), usesScoreToBeat_(usesScoreToBeat), control_(control),
          members_(graph, usesScoreToBeat, control), list_(members_.list()),
          membersAt_(graph.variableCount()) {
        for (int member = 0; member < std::ssize(list_); ++member) {
            for (const int variable : list_[member].variablesIn(graph)) {
                membersAt_[variable].push_back(member);
            }
        }
    }

    std::optional<Conflict> run() {
        const ConflictMembers::Verdict whole = members_.test(true);
        if (whole.status == Status::Optimal) {
            return std::nullopt;
        }
        if (whole.status == Status::Stopped) { // It is not known whether the bound is to blame.
            return conflict(false, graph_.scoreToBeat().has_value());
        }
        // People ask first which of their observations clash, under the whole model.
        keepsFactors_ = true;
        retireSpare(whole.spare);
        shrink(observations());
        keepsFactors_ = false;
        retireSpare(members_.test(false).spare);
        const bool isMinimal = shrink(singles(true)) && shrink(singles(false));
        return conflict(isMinimal, usesScoreToBeat_);
    }

private:
    using Group = std::vector<int>;

    std::vector<Group> observations() const {
        std::vector<Group> groups;
        for (int member = 0; member < std::ssize(list_); ++member) {
            if (list_[member].factor < 0) {
                if (groups.empty() || list_[member - 1].variable != list_[member].variable) {
                    groups.emplace_back();
                }
                groups.back().push_back(member);
            }
        }
        return groups;
    }

    std::vector<Group> singles(bool areFactors) const {
        std::vector<Group> groups;
        for (int member = 0; member < std::ssize(list_); ++member) {
            if ((list_[member].factor >= 0) == areFactors) {
                groups.push_back({member});
            }
        }
        return groups;
    }

    /// Leaves groups out, in runs that double while that works. False if a test was not finished.
    bool shrink(std::vector<Group> groups) {
        for (std::ptrdiff_t run = 1;;) {
            std::erase_if(groups, [&](Group& group) {
                std::erase_if(group, [&](int member) { return !list_[member].isActive; });
                return group.empty() || std::ranges::any_of(group, [&](int member) {
                           return list_[member].isNeeded;
                       });
            });
            if (groups.empty()) {
                return true;
            }
            control_.report({"narrowing the conflict", {}, {}, {}});
            run = std::min(run, std::ssize(groups));
            Group leftOut;
            for (const Group& group : std::span(groups).last(run)) {
                leftOut.insert(leftOut.end(), group.begin(), group.end());
            }
            const Status status = tryWithout(leftOut);
            if (status == Status::Stopped) {
                return false;
            }
            if (status == Status::Optimal && run == 1) {
                groups.pop_back();
            }
            run = status == Status::Infeasible ? 2 * run : (run + 1) / 2;
        }
    }

    Status tryWithout(const Group& leftOut) {
        for (const int member : leftOut) {
            list_[member].isActive = false;
        }
        const ConflictMembers::Verdict verdict = members_.test(!keepsFactors_);
        for (const int member : leftOut) {
            list_[member].isActive = true;
        }
        if (verdict.status == Status::Infeasible) {
            retireSpare(leftOut);
            retireSpare(verdict.spare);
        } else if (verdict.status == Status::Optimal && !usesScoreToBeat_) {
            rotate(verdict.assignment, leftOut);
        }
        return verdict.status;
    }

    void retireSpare(const Group& spare) {
        for (const int member : spare) {
            if (!keepsFactors_ || list_[member].factor < 0) {
                members_.retire(member);
            }
        }
    }

    /// The one active member among these that an assignment breaks, if it breaks just one.
    std::optional<int> onlyBroken(const Assignment& assignment, const Group& suspects) const {
        std::optional<int> broken;
        for (const int member : suspects) {
            if (list_[member].isActive && list_[member].isBrokenBy(graph_, assignment) &&
                std::exchange(broken, member)) {
                return std::nullopt;
            }
        }
        return broken;
    }

    /// An assignment that breaks just one member shows it to be needed. Changing one of that
    /// member's variables often gives such an assignment for another.
    void rotate(const Assignment& first, const Group& suspects) {
        constexpr std::size_t widestTried = 32;
        std::vector<std::pair<int, Assignment>> waiting;
        const auto note = [&](const Assignment& assignment, const Group& around) {
            const std::optional<int> broken = onlyBroken(assignment, around);
            if (broken && !std::exchange(list_[*broken].isNeeded, true) &&
                list_[*broken].variablesIn(graph_).size() <= widestTried) {
                waiting.emplace_back(*broken, assignment);
            }
        };
        note(first, suspects);
        while (!waiting.empty() && !control_.shouldStop()) {
            auto [member, assignment] = std::move(waiting.back());
            waiting.pop_back();
            for (const int variable : list_[member].variablesIn(graph_)) {
                const int own = assignment[variable];
                for (int state = 0; state < graph_.states(variable); ++state) {
                    assignment[variable] = state;
                    note(assignment, membersAt_[variable]);
                }
                assignment[variable] = own;
            }
        }
    }

    Conflict conflict(bool isMinimal, bool needsScoreToBeat) const {
        Conflict found{.isMinimal = isMinimal, .needsScoreToBeat = needsScoreToBeat};
        for (const ConflictMember& member : list_) {
            if (member.isActive && member.factor >= 0) {
                found.factors.push_back(member.factor);
            } else if (member.isActive) {
                found.evidence.emplace_back(member.variable, member.state);
            }
        }
        return found;
    }

    const FactorGraph& graph_;
    bool usesScoreToBeat_;
    const RunControl& control_;
    ConflictMembers members_;
    std::vector<ConflictMember>& list_;
    std::vector<Group> membersAt_; ///< By variable.
    bool keepsFactors_ = false;
};

} // namespace

std::vector<int> Conflict::observedVariables() const {
    std::vector<int> variables;
    for (const auto& [variable, state] : evidence) {
        if (variables.empty() || variables.back() != variable) {
            variables.push_back(variable);
        }
    }
    return variables;
}

std::optional<Conflict> findConflict(const FactorGraph& graph, const RunControl& control) {
    std::optional<Conflict> conflict = ConflictFinder(graph, false, control).run();
    // If the hard rules are not known to be to blame, every factor may be.
    if (conflict ? conflict->needsScoreToBeat : graph.scoreToBeat().has_value()) {
        return ConflictFinder(graph, true, control).run();
    }
    return conflict;
}

} // namespace tightrope
