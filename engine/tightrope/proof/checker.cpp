#include <tightrope/proof/checker.h>

#include <tightrope/core/error.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fstream>

namespace tightrope {
namespace proof {
namespace {

/// Reads a word at a time, so that no line is ever held whole.
class Words {
public:
    Words(std::istream& text, const RunControl& control)
        : text_(*text.rdbuf()), control_(control) {}

    std::int64_t line() const { return line_; }

    /// Passes blank lines and comments. False at the end of the text.
    bool nextLine() {
        require(line_ == 0 || !hasMore(), "there is more on the line than the rule takes");
        line_ = std::max<std::int64_t>(line_, 1);
        while (!hasMore() && text_.sgetc() != EOF) {
            line_ += take() == '\n' && text_.sgetc() != EOF ? 1 : 0;
        }
        return hasMore();
    }
    bool hasMore() {
        while (text_.sgetc() == ' ' || text_.sgetc() == '\t' || text_.sgetc() == '\r') {
            take();
        }
        const bool isComment = text_.sgetc() == '#';
        while (isComment && text_.sgetc() != '\n' && text_.sgetc() != EOF) {
            take();
        }
        return text_.sgetc() != '\n' && text_.sgetc() != EOF;
    }
    /// It lasts until the next is read.
    std::string_view word() {
        require(hasMore(), "the line ends too soon");
        std::size_t length = 0;
        do {
            require(length < word_.size(), "a word passes the limit of 64 characters");
            word_[length++] = static_cast<char>(take());
        } while (text_.sgetc() > ' ');
        return {word_.data(), length};
    }
    template <class Number>
    Number number() {
        const std::string_view text = word();
        Number value{};
        const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
        require(error == std::errc() && end == text.end() && std::isfinite(value),
                std::is_integral_v<Number> ? "expected a whole number"
                                           : "expected a finite number");
        return value;
    }
    /// Whole numbers, up to a colon or the end of the line.
    std::vector<int> list(std::size_t most) {
        std::vector<int> numbers;
        while (hasMore() && text_.sgetc() != ':') {
            require(numbers.size() < most, "the list is longer than the model allows");
            numbers.push_back(number<int>());
        }
        return numbers;
    }
    std::vector<int> listAndColon(std::size_t most) {
        std::vector<int> numbers = list(most);
        require(!hasMore() || word() == ":", "a colon must stand alone");
        return numbers;
    }

private:
    int take() {
        if (++taken_ % 65536 == 0) {
            stopIfAsked(control_);
        }
        return text_.sbumpc();
    }

    std::streambuf& text_;
    const RunControl& control_;
    std::array<char, 64> word_{};
    std::int64_t line_ = 0;
    std::int64_t taken_ = 0;
};

void readShift(Words& words, Derivation& derivation, int precision) {
    const int from = words.number<int>();
    const int to = words.number<int>();
    const std::vector<int> variables = words.listAndColon(mostVariablesInRegion);
    const Variables& all = derivation.variables();
    std::vector<Row> amounts;
    while (words.hasMore()) {
        require(std::ssize(amounts) < mostRowsInRegion, "it passes the limit of 2^25 rows");
        Key key = 0;
        int offset = 0;
        for (const int variable : variables) {
            const int state = words.number<int>();
            require(variable >= 0 && variable < std::ssize(all.states),
                    "there is no such variable");
            require(state >= 0 && state < all.states[variable], "there is no such state");
            key |= static_cast<Key>(state) << offset;
            offset += all.bits(variable);
            require(offset <= mostKeyBits, "the states pass the limit of 62 bits");
        }
        amounts.push_back({key, roundedUp(words.number<double>(), precision)});
    }
    derivation.shift(from, to, variables, amounts);
}

/// Every rule but `close`.
void applyRule(const std::string& rule, Words& words, Derivation& derivation, int precision) {
    if (rule == "goal") {
        const Score high = roundedUp(words.number<double>(), precision);
        derivation.setGoal(high +
                           (words.hasMore() ? roundedUp(words.number<double>(), precision) : 0));
    } else if (rule == "region") {
        derivation.addRegion(words.list(mostVariablesInRegion));
    } else if (rule == "shift") {
        readShift(words, derivation, precision);
    } else if (rule == "prune") {
        const std::vector<int> regions = words.listAndColon(derivation.regionCount());
        derivation.prune(regions, words.list(mostVariablesInRegion));
    } else if (rule == "join") {
        const std::vector<int> regions = words.listAndColon(derivation.regionCount());
        require(derivation.join(regions, words.list(mostVariablesInRegion)),
                "the sum passes the limit of 2^25 rows, or of 2^29 pairs of rows");
    } else {
        require(rule == "branch", "there is no such rule");
        const std::vector<int> where = words.listAndColon(2);
        require(where.size() == 2, "a branch needs a region and a variable");
        derivation.branch(where[0], where[1], words.list(mostRowsInRegion));
    }
}

ProofVerdict check(const FactorGraph& graph, Words& words, const RunControl& control) {
    require(words.nextLine() && words.word() == "tightrope-proof", "this is not a Tightrope proof");
    require(words.word() == "1", "only version 1 of the proof format is known");
    require(words.nextLine() && words.word() == "precision", "expected the precision");
    const int precision = words.number<int>();
    require(precision >= -largestPrecision && precision <= largestPrecision,
            "the precision must be between -1000 and 1000");
    FirstRegions first = firstRegions(graph, precision, control);
    require(words.nextLine() && words.word() == "step", "expected the step");
    Derivation derivation(std::move(first), roundedUp(words.number<double>(), precision), control);
    std::optional<Assignment> assignment;
    for (bool isOpen = true; isOpen;) {
        stopIfAsked(control);
        require(words.nextLine(), "the proof ends before its last branch is closed");
        const std::string rule(words.word());
        if (rule == "close") {
            isOpen = derivation.close();
        } else if (rule == "assignment") {
            assignment = words.list(graph.variableCount());
            graph.score(*assignment); // Refuses one that does not fit the model.
        } else {
            applyRule(rule, words, derivation, precision);
        }
    }
    require(!words.nextLine(), "the proof goes on after its last branch is closed");
    return verdictOf(graph, derivation, precision, assignment);
}

double asDoubleRoundedUp(Score score, int precision) {
    auto units = static_cast<double>(score);
    units = static_cast<Score>(units) < score ? std::nextafter(units, -forbidden) : units;
    return std::max(std::ldexp(units, -precision), std::numeric_limits<double>::lowest());
}

} // namespace

Score highestOptimalBound(const FactorGraph& graph, const Derivation& derivation, int precision,
                          Numbers assignment) {
    Score atLeast = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        const double score =
            graph.isSwitchedOff(factor) ? 0 : graph.factorScore(factor, assignment);
        if (std::abs(std::ldexp(score, precision)) > 0x1p116) {
            return nothing;
        }
        atLeast = checked(atLeast - roundedUp(-score, precision));
    }
    const double range =
        std::min(static_cast<double>(derivation.largestRange()), std::ldexp(1, precision));
    const double size = std::clamp(std::abs(graph.score(assignment)), 1.0, 1000.0);
    return atLeast + static_cast<Score>(1e-9 * range * size);
}

ProofVerdict verdictOf(const FactorGraph& graph, const Derivation& derivation, int precision,
                       const std::optional<Assignment>& assignment) {
    const Score bound = derivation.sharpened(derivation.setAside());
    ProofVerdict verdict{bound == nothing ? forbidden : asDoubleRoundedUp(bound, precision),
                         assignment ? graph.score(*assignment) : forbidden};
    // The model does not count a score that passes the one to beat only by its last digit.
    if (const auto toBeat = graph.scoreToBeat();
        toBeat && verdict.upperBound - *toBeat <= 0x1p-52 * std::abs(*toBeat)) {
        verdict.upperBound = forbidden;
    }
    if (verdict.value != forbidden) {
        // The model multiplies a rule's cost in doubles, which can round the value up past the
        // bound.
        if (verdict.value - verdict.upperBound <= 0x1p-40 * std::abs(verdict.value)) {
            verdict.upperBound = std::max(verdict.upperBound, verdict.value);
        }
        verdict.isOptimal = bound <= highestOptimalBound(graph, derivation, precision, *assignment);
    }
    return verdict;
}

} // namespace proof

ProofVerdict checkProof(const FactorGraph& graph, std::istream& text, const std::string& name,
                        const RunControl& control) {
    proof::Words words(text, control);
    try {
        return proof::check(graph, words, control);
    } catch (const Error& error) {
        throw Error(name, words.line(), error.cause(), error.kind());
    }
}

ProofVerdict checkProof(const FactorGraph& graph, const std::filesystem::path& file,
                        const RunControl& control) {
    std::ifstream text(file, std::ios::binary);
    if (std::error_code missing; !text || is_directory(file, missing)) {
        throw Error(file.string(), 0,
                    exists(file, missing) ? "cannot read the file" : "there is no such file");
    }
    return checkProof(graph, text, file.string(), control);
}

} // namespace tightrope
