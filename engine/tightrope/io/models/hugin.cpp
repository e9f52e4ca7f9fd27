// Hugin's NET language, as Hugin, GeNIe, SamIam and bnlearn write discrete networks in it.
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/bayesian_network.h>
#include <tightrope/io/text/lexer.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope {
namespace {

class HuginReader {
public:
    explicit HuginReader(Source& source)
        : source_(source), lexer_(source, "{}();=|", ",", Lexer::Comments::Percent),
          network_(source) {}

    FactorGraph read() {
        const bool isClass = lexer_.acceptWord("class");
        if (isClass) {
            lexer_.word("the class's name");
            lexer_.expect("{");
        }
        while (isClass ? !lexer_.accept("}") : !lexer_.atEnd()) {
            readElement(isClass);
        }
        if (!lexer_.atEnd()) {
            source_.fail(lexer_.peek().text, "only a file with one class can be read");
        }
        return network_.finish();
    }

private:
    void readElement(bool isClass) {
        for (const std::string_view kind :
             {"continuous", "decision", "utility", "function", "instance", "temporal"}) {
            if (lexer_.peek().text == kind) {
                source_.fail(
                    lexer_.peek().text,
                    fmt::format("only discrete chance nodes can be read, not {} nodes", kind));
            }
        }
        if (lexer_.acceptWord("net")) {
            readAttributes([](std::string_view) { return false; });
        } else if (lexer_.acceptWord("node")) {
            readNode();
        } else if (lexer_.acceptWord("potential")) {
            readPotential();
        } else if (lexer_.acceptWord("discrete")) {
            return;
        } else if (isClass) {
            lexer_.word("a node, a potential or an attribute");
            lexer_.expect("=");
            skipValue();
        } else {
            lexer_.failExpecting("'net', 'node' or 'potential'");
        }
    }

    void skipValue() {
        while (!lexer_.accept(";")) {
            if (const char mark = lexer_.peek().mark; mark == '{' || mark == '}') {
                lexer_.failExpecting("';'");
            }
            lexer_.take("';'");
        }
    }

    /// `readValue` is given each attribute's name, and returns false if it wants none of the value.
    template <class Read>
    void readAttributes(const Read& readValue) {
        for (lexer_.expect("{"); !lexer_.accept("}");) {
            const std::string_view name = lexer_.word("an attribute or '}'");
            lexer_.expect("=");
            if (readValue(name)) {
                lexer_.expect(";");
            } else {
                skipValue();
            }
        }
    }

    static std::string unescaped(std::string_view text) {
        std::string plain;
        for (std::size_t at = 0; at < text.size(); ++at) {
            at +=
                text.substr(at).starts_with("\\\"") || text.substr(at).starts_with("\\\\") ? 1 : 0;
            plain += text[at];
        }
        return plain;
    }

    void readNode() {
        const std::string_view name = lexer_.word("the node's name");
        std::vector<std::string> states;
        std::vector<std::string> values;
        readAttributes([&](std::string_view attribute) {
            if (attribute != "states" && attribute != "state_values") {
                return false;
            }
            std::vector<std::string>& list = attribute == "states" ? states : values;
            list.clear();
            for (lexer_.expect("("); !lexer_.accept(")");) {
                list.push_back(unescaped(lexer_.word("a state's name")));
            }
            return true;
        });
        nameByValues(states, values);
        network_.addVariable(std::string(name), std::move(states), name);
    }

    /// A numbered node has a value for each state, and an interval node has their ends. Their
    /// labels are often empty.
    static void nameByValues(std::span<std::string> states, std::span<const std::string> values) {
        if (!std::ranges::all_of(states, &std::string::empty)) {
            return;
        }
        for (std::size_t state = 0; state < states.size(); ++state) {
            if (values.size() == states.size()) {
                states[state] = values[state];
            } else if (values.size() == states.size() + 1) {
                states[state] = fmt::format("{} - {}", values[state], values[state + 1]);
            }
        }
    }

    void readPotential() {
        lexer_.expect("(");
        const std::string_view child = lexer_.word("a node's name");
        std::vector<int> scope;
        if (!lexer_.accept("|") && lexer_.peek().mark != ')') {
            lexer_.failExpecting("'|' or ')' after the one node that the potential describes");
        }
        while (!lexer_.accept(")")) {
            const std::string_view parent = lexer_.word("a node's name");
            scope.push_back(network_.variableNamed(parent, parent));
        }
        scope.push_back(network_.variableNamed(child, child));
        const std::int64_t size = network_.tableSize(scope, child);
        std::optional<std::vector<double>> scores;
        bool hasExpressions = false;
        readAttributes([&](std::string_view attribute) {
            hasExpressions = hasExpressions || attribute == "model_data";
            if (attribute == "data") {
                scores = readData();
            }
            return attribute == "data";
        });
        if (!scores && hasExpressions) {
            source_.fail(child, "a potential that is given by expressions cannot be read; save the "
                                "network with its tables");
        }
        if (!scores) {
            scores.emplace(size, 0);
        }
        if (std::ssize(*scores) == size) {
            normalise(*scores, network_.states(scope.back()), child);
        }
        network_.addTable(scope, *scores, child);
    }

    /// The brackets only help the eye.
    std::vector<double> readData() {
        std::vector<double> scores;
        while (lexer_.peek().mark != ';') {
            if (!lexer_.accept("()")) {
                const std::string_view place = lexer_.peek().text;
                scores.push_back(
                    scoreOfProbability(source_, place, lexer_.number("a probability or ';'")));
            }
        }
        return scores;
    }

    /// Hugin takes counts as well as probabilities. Those that sum to 1 already keep their digits.
    void normalise(std::span<double> scores, int states, std::string_view child) {
        if (childSums(scores, states).whenFastest) {
            return;
        }
        source_.warn(child, fmt::format("the rows of {} do not sum to 1, and were scaled so that "
                                        "they do",
                                        inQuotes(child)));
        for (; !scores.empty(); scores = scores.subspan(states)) {
            const auto row = scores.first(states);
            const double largest = std::ranges::max(row);
            double sum = 0;
            for (const double score : row) {
                sum += std::exp(score - largest);
            }
            for (double& score : row) {
                score = score == forbidden ? forbidden : score - largest - std::log(sum);
            }
        }
    }

    Source& source_;
    Lexer lexer_;
    BayesianNetwork network_;
};

bool looksLikeHugin(std::string_view start) {
    start = afterComments(start, '%');
    std::string_view head = takeUntil(start, '{');
    const std::string_view first = takeWord(head);
    return (first == "net" || first == "class" || first == "node") &&
           split(trimmed(head), ' ').size() <= 1 && start.find(';') != std::string_view::npos &&
           start.find('=') != std::string_view::npos;
}

} // namespace

Format huginFormat() {
    return {.name = "net",
            .title = "Hugin Bayesian network",
            .extensions = {".net"},
            .recognises = looksLikeHugin,
            .readModel = [](Source& source) { return HuginReader(source).read(); }};
}

} // namespace tightrope
