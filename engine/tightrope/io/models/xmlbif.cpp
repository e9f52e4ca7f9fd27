// XMLBIF 0.3, as Weka, pgmpy and JavaBayes write it. Version 0.2's names for two elements do too.
#include <tightrope/core/words.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/models/bayesian_network.h>

#include <fmt/format.h>
#include <pugixml.hpp>

namespace tightrope {
namespace {

class XmlBifReader {
public:
    explicit XmlBifReader(Source& source) : source_(source), network_(source) {}

    FactorGraph read() {
        pugi::xml_document document;
        const pugi::xml_parse_result parsed = document.load_buffer(
            source_.text().data(), source_.text().size(), pugi::parse_default, pugi::encoding_utf8);
        if (!parsed) {
            source_.fail(placeAt(parsed.offset),
                         "this is not well-formed XML: " + asciiLowerCase(parsed.description()));
        }
        const pugi::xml_node network = only(only(document, "bif"), "network");
        for (const pugi::xml_node variable : children(network, "variable")) {
            readVariable(variable);
        }
        for (const pugi::xml_node definition : children(network, "definition", "probability")) {
            readDefinition(definition);
        }
        return network_.finish();
    }

private:
    std::string_view placeAt(std::ptrdiff_t offset) const {
        return source_.text().substr(
            std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(source_.text())));
    }
    std::string_view placeOf(pugi::xml_node node) const { return placeAt(node.offset_debug()); }

    static std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name,
                                                std::string_view olderName = "-") {
        std::vector<pugi::xml_node> found;
        for (const pugi::xml_node child : parent) {
            if (equalsIgnoringCase(child.name(), name) ||
                equalsIgnoringCase(child.name(), olderName)) {
                found.push_back(child);
            }
        }
        return found;
    }

    pugi::xml_node only(pugi::xml_node parent, std::string_view name) const {
        const auto found = children(parent, name);
        if (found.size() != 1) {
            source_.fail(placeOf(found.empty() ? parent : found[1]),
                         fmt::format("expected one {} element here, found {}", inQuotes(name),
                                     found.size()));
        }
        return found[0];
    }

    /// Comments may cut an element's text into pieces.
    static std::string textOf(pugi::xml_node element) {
        std::string text;
        for (const pugi::xml_node piece : element) {
            text.append(piece.value()).append(" ");
        }
        return std::string(trimmed(text));
    }

    void readVariable(pugi::xml_node variable) {
        source_.reached(placeOf(variable));
        for (const pugi::xml_attribute type : variable.attributes()) {
            if (equalsIgnoringCase(type.name(), "type") &&
                (equalsIgnoringCase(type.value(), "decision") ||
                 equalsIgnoringCase(type.value(), "utility"))) {
                source_.fail(placeOf(variable), "only chance variables can be read, not those of "
                                                "type " +
                                                    inQuotes(type.value()));
            }
        }
        std::vector<std::string> states;
        for (const pugi::xml_node outcome : children(variable, "outcome", "value")) {
            states.push_back(textOf(outcome));
        }
        network_.addVariable(textOf(only(variable, "name")), std::move(states), placeOf(variable));
    }

    void readDefinition(pugi::xml_node definition) {
        source_.reached(placeOf(definition));
        auto members = children(definition, "given");
        members.push_back(only(definition, "for"));
        std::vector<int> scope;
        scope.reserve(members.size());
        for (const pugi::xml_node member : members) {
            scope.push_back(network_.variableNamed(textOf(member), placeOf(member)));
        }
        const std::int64_t size = network_.tableSize(scope, placeOf(definition));
        const pugi::xml_node table = only(definition, "table");
        const std::string text = textOf(table);
        std::vector<double> scores;
        for (std::string_view rest = text; !rest.empty();) {
            const std::string_view word = takeWord(rest);
            const double probability = parseNumber(word).value_or(-1);
            if (!isProbability(probability)) {
                source_.fail(placeOf(table), "expected a probability, found " + inQuotes(word));
            }
            scores.push_back(std::log(probability));
        }
        if (std::ssize(scores) == size) {
            if (const auto sums = childSums(scores, network_.states(scope.back()));
                sums.whenSlowest && !sums.whenFastest) {
                source_.fail(placeOf(table), "this table sums to 1 only if the child changes "
                                             "slowest, but in XMLBIF it changes fastest");
            }
        }
        network_.addTable(scope, scores, placeOf(table));
    }

    Source& source_;
    BayesianNetwork network_;
};

bool looksLikeXmlBif(std::string_view start) {
    const std::string lower = asciiLowerCase(trimmed(start));
    return lower.starts_with('<') && (lower.find("<bif") != std::string::npos ||
                                      lower.find("<!doctype bif") != std::string::npos);
}

} // namespace

Format xmlBifFormat() {
    return {.name = "xmlbif",
            .title = "XMLBIF Bayesian network",
            .extensions = {".xmlbif"},
            .recognises = looksLikeXmlBif,
            .readModel = [](Source& source) { return XmlBifReader(source).read(); }};
}

} // namespace tightrope
