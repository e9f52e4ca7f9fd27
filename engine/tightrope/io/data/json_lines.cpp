// One graph a line: {"nodes": [{"label": "a", "features": {"f": 1}}], "edges": [[0, 1]]}.
#include <tightrope/core/words.h>
#include <tightrope/io/data/reading.h>
#include <tightrope/io/data/size_limits.h>
#include <tightrope/io/tables/identifiers.h>
#include <tightrope/io/tables/spreadsheet_numbers.h>
#include <tightrope/io/text/json_text.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace tightrope {
namespace {

using nlohmann::json;

/// The first of these keys that is present and not null.
const json* jsonMember(const json& object, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
        if (const auto found = object.find(key); found != object.end() && !found->is_null()) {
            return &*found;
        }
    }
    return nullptr;
}

std::string jsonName(const json& value, std::string_view what) {
    if (value.is_structured()) {
        throw Error(fmt::format("{} must be a string or a number", what));
    }
    if (value.is_number_float()) {
        return fmt::to_string(value.get<double>()); // 1.0 names what 1 names.
    }
    return value.is_string() ? std::string(trimmed(value.get_ref<const std::string&>()))
                             : jsonText(value);
}

/// networkx names the nodes of a grid by pairs.
std::string jsonNodeId(const json& value, std::string_view what) {
    return value.is_array() ? jsonText(value) : jsonName(value, what);
}

using JsonKeys = std::span<const std::string_view>;
constexpr std::array<std::string_view, 12> graphKeys{
    "id",       "name",       "nodes",      "edges",
    "links",    "grid_width", "weight",     "distance_bounds",
    "finished", "directed",   "multigraph", "graph"};
constexpr std::array<std::string_view, 4> nodeKeys{"id", "name", "label", "features"};
constexpr std::array<std::string_view, 7> edgeKeys{"id",     "key",    "from",    "to",
                                                   "source", "target", "features"};

class GraphReader {
public:
    GraphReader(Source& source, const DataSchema* training)
        : source_(source), keysAsFeatures_(training == nullptr || training->keysAsFeatures) {}

    LoadedData read() {
        LoadedData loaded;
        Dataset& data = loaded.data;
        data.examples.reserve(checkGraphCount(source_));
        Lines lines(source_);
        while (lines.next(line_)) {
            if (line_ = trimmed(line_); !line_.empty()) {
                data.examples.push_back(source_.at(line_, [&] { return readGraph(); }));
                data.examples.back().line = lines.number();
            }
        }
        data.kind = DataKind::Graphs;
        data.sparse = true;
        data.features = nodeColumns_.columns();
        data.edgeFeatures = edgeColumns_.columns();
        data.labelNames = labels_.names();
        loaded.schema.keysAsFeatures = keysAsFeatures_;
        return loaded;
    }

private:
    Example readGraph() {
        if (line_ == "{" || line_.starts_with('[')) {
            throw Error("JSON Lines needs each graph whole on a line of its own, with no list "
                        "around them; jq -c writes that");
        }
        const json graph = parseJson(line_, [&] { stopIfAsked(); });
        const json* nodes = jsonMember(graph, {"nodes"});
        if (nodes == nullptr || !nodes->is_array() || nodes->empty()) {
            throw Error("a graph needs \"nodes\", a list of one or more objects");
        }
        noteUnknownKeys(graph, graphKeys);
        Example example{.source = std::string(line_)};
        if (const json* name = jsonMember(graph, {"id", "name"})) {
            example.name = jsonName(*name, "a graph's id");
        }
        if (const json* weight = jsonMember(graph, {"weight"});
            weight != nullptr && keysAsFeatures_) {
            if (!weight->is_number() || *weight < 0) {
                throw Error("a graph's \"weight\" must be a number of at least 0");
            }
            example.weight = weight->get<double>();
        }
        ids_.clear();
        const bool flatNodes = areFlat(*nodes);
        for (const json& node : *nodes) {
            if (example.nodes.size() % 4096 == 4095) {
                stopIfAsked();
            }
            readNode(node, flatNodes, example);
        }
        dropUnknownLabels(example);
        if (const json* edges = jsonMember(graph, {"edges", "links"})) {
            if (!edges->is_array()) {
                throw Error("\"edges\" must be a list");
            }
            const bool flatEdges = areFlat(*edges);
            for (const json& edge : *edges) {
                if (example.edges.size() % 4096 == 4095) {
                    stopIfAsked();
                }
                readEdge(edge, flatEdges, example);
            }
        }
        if (example.edgeFeatures.all().empty()) {
            example.edgeFeatures = {};
        }
        if (const json* width = jsonMember(graph, {"grid_width"})) {
            if (!width->is_number_unsigned() || *width < 1 || *width > nodes->size() ||
                nodes->size() % width->get<std::size_t>() != 0) {
                throw Error(
                    "\"grid_width\" must be a whole number that divides the number of nodes");
            }
            example.gridWidth = width->get<int>();
        }
        return example;
    }

    /// One line may hold a graph of millions of nodes.
    void stopIfAsked() const {
        if (source_.control().shouldStop()) {
            throw ReadingStopped(source_.path().string());
        }
    }

    /// Whether the features stand beside the other keys, as in networkx's node-link form.
    bool areFlat(const json& owners) const {
        return keysAsFeatures_ && std::ranges::none_of(owners, [](const json& owner) {
                   return owner.contains("features");
               });
    }

    void readNode(const json& node, bool flat, Example& example) {
        const int index = example.nodes.size();
        if (!node.is_object()) {
            throw Error(
                fmt::format("node {} must be an object with \"label\" and \"features\"", index));
        }
        if (const json* id = jsonMember(node, {"id"})) {
            if (const std::string key = jsonNodeId(*id, "a node's id");
                !ids_.emplace(key, index).second) {
                throw Error("two nodes have the id " + inQuotes(key));
            }
        }
        const json* label = jsonMember(node, {"label"});
        const std::string name = label != nullptr ? jsonName(*label, "a label") : "";
        example.labels.push_back(name.empty() ? unknownLabel : labels_.add(name));
        example.nodes.addRow(featuresOf(node, nodeKeys, flat, nodeColumns_));
    }

    int endOfEdge(const json* end, const Example& example) const {
        if (end == nullptr) {
            throw Error(fmt::format("edge {} needs \"from\" and \"to\"", example.edges.size()));
        }
        const std::string name = jsonNodeId(*end, "the end of an edge");
        if (const auto found = ids_.find(name); found != ids_.end()) {
            return found->second;
        }
        // Where ids are numbers, a number that is no id is a mistake rather than a position.
        const bool numberedIds = !ids_.empty() && parseInteger(ids_.begin()->first);
        const std::int64_t index = numberedIds ? -1 : parseInteger(name).value_or(-1);
        if (index < 0 || index >= example.nodes.size()) {
            throw Error(
                fmt::format("edge {} names node {}, but {}", example.edges.size(), inQuotes(name),
                            ids_.empty() ? fmt::format("the graph has {}, counted from 0",
                                                       counted(example.nodes.size(), "node"))
                                         : "no node has that id"));
        }
        return static_cast<int>(index);
    }

    void readEdge(const json& edge, bool flat, Example& example) {
        const bool pair = edge.is_array() && edge.size() == 2;
        const Edge ends{
            endOfEdge(pair ? &edge.front() : jsonMember(edge, {"from", "source"}), example),
            endOfEdge(pair ? &edge.back() : jsonMember(edge, {"to", "target"}), example)};
        if (ends.from == ends.to) {
            throw Error(
                fmt::format("edge {} joins node {} to itself", example.edges.size(), ends.from));
        }
        example.edges.push_back(ends);
        example.edgeFeatures.addRow(pair ? std::vector<Feature>()
                                         : featuresOf(edge, edgeKeys, flat, edgeColumns_));
    }

    std::vector<Feature> featuresOf(const json& owner, JsonKeys known, bool flat,
                                    NameIndex& columns) {
        if (!flat) {
            noteUnknownKeys(owner, known);
            return featuresIn(jsonMember(owner, {"features"}), columns);
        }
        json others = json::object();
        for (const auto& [key, value] : owner.items()) {
            if (std::ranges::count(known, key) > 0) {
                continue;
            }
            if (holdsIdentifiers(key)) {
                continue;
            }
            if (!value.is_structured()) {
                others[key] = value;
                continue;
            }
            // A position or an embedding gives a feature for each of its parts.
            for (const auto& [part, inner] : value.items()) {
                const bool listedWord = value.is_array() && inner.is_string();
                const std::string name = listedWord
                                             ? fmt::format("{}={}", key, inner.get<std::string>())
                                             : fmt::format("{}.{}", key, part);
                others[name] = listedWord ? json(1) : inner;
            }
        }
        return featuresIn(&others, columns);
    }

    bool holdsIdentifiers(const std::string& key) {
        const auto [known, isNew] = identifierKeys_.try_emplace(key, false);
        if (isNew &&
            (hintInName(key) == IdentifierHint::Plain || equalsIgnoringCase(key, "email"))) {
            known->second = true;
            source_.warn(line_, fmt::format("the key {} names identifiers, so it is not used; put "
                                            "it in \"features\" to use it",
                                            inQuotes(key)));
        }
        return known->second;
    }

    std::vector<Feature> featuresIn(const json* given, NameIndex& columns) {
        std::vector<Feature> features;
        if (given == nullptr) {
            return features;
        }
        if (!given->is_structured()) {
            throw Error("\"features\" must be an object or a list");
        }
        if (columns.size() == 0 && given->is_object()) {
            keepWrittenOrder(*given, columns);
        }
        for (const auto& item : given->items()) {
            const json& value = item.value();
            if (value.is_structured()) {
                throw Error(fmt::format("the feature {} must be a number", inQuotes(item.key())));
            }
            if (!value.is_string()) {
                const double number = value.is_boolean() ? value.get<bool>()
                                      : value.is_null()  ? NAN
                                                         : value.get<double>();
                features.push_back(featureOfNumber(item.key(), number, columns));
            } else if (given->is_array()) {
                features.push_back({columns.add(value.get_ref<const std::string&>()), 1});
            } else {
                features.push_back(featureOfText(item.key(), value.get<std::string>(), columns));
            }
        }
        return features;
    }

    /// The parser sorts keys, but the order of a few, such as red, green and blue, means something.
    void keepWrittenOrder(const json& features, NameIndex& columns) const {
        constexpr std::size_t few = 64;
        std::map<std::size_t, std::string> byPlace;
        for (const auto& item : features.items()) {
            if (features.size() <= few && item.value().is_number()) {
                byPlace.emplace(line_.find(jsonText(item.key())), item.key());
            }
        }
        for (const auto& [place, name] : byPlace) {
            columns.add(name);
        }
    }

    Feature featureOfNumber(const std::string& key, double number, NameIndex& columns) {
        if (const auto words = wordFeatures_.find({&columns, key}); words != wordFeatures_.end()) {
            if (std::isnan(number)) {
                return {columns.add(key + "=" + words->second.first), 0};
            }
            throw Error(fmt::format("the feature {} is a number here, but {} on line {}",
                                    inQuotes(key), inQuotes(words->second.first),
                                    source_.lineOf(words->second.second)));
        }
        if (!std::isnan(number)) {
            numberFeatures_.emplace(&columns, key);
        }
        return {columns.add(key), number};
    }

    /// A number in quotes is still a number, and any other word is a category.
    Feature featureOfText(const std::string& key, const std::string& text, NameIndex& columns) {
        const auto number = isMissingCell(text) ? NAN : parseNumber(trimmed(text));
        if (number && !std::isinf(*number) && !wordFeatures_.contains({&columns, key})) {
            return featureOfNumber(key, *number, columns);
        }
        if (numberFeatures_.contains({&columns, key})) {
            throw Error(fmt::format("the feature {} is a number elsewhere, but {} here",
                                    inQuotes(key), inQuotes(text)));
        }
        if (wordFeatures_.insert({{&columns, key}, {text, line_}}).second) {
            source_.warn(line_,
                         fmt::format("the feature {} holds words, such as {}; each becomes a "
                                     "feature of its own",
                                     inQuotes(key), inQuotes(text)));
        }
        return {columns.add(fmt::format("{}={}", key, text)), 1};
    }

    void noteUnknownKeys(const json& object, JsonKeys known) {
        for (const auto& item : object.items()) {
            if (std::ranges::count(known, item.key()) == 0 && noted_.insert(item.key()).second) {
                source_.warn(line_, fmt::format("the key {} is not used", inQuotes(item.key())));
            }
        }
    }

    Source& source_;
    bool keysAsFeatures_;
    std::string_view line_;
    NameIndex nodeColumns_;
    NameIndex edgeColumns_;
    NameIndex labels_;
    std::map<std::string, int> ids_;
    std::set<std::string> noted_;
    std::map<std::string, bool> identifierKeys_;
    using FeatureKey = std::pair<const NameIndex*, std::string>;
    std::set<FeatureKey> numberFeatures_;
    /// The first word of each, and its place.
    std::map<FeatureKey, std::pair<std::string, std::string_view>> wordFeatures_;
};

/// Written as text, which keeps the columns in their order.
std::string featuresMember(std::span<const Feature> features, const FeatureColumns& columns) {
    std::vector<std::string> members;
    for (const auto& [column, value] : features) {
        // NaN becomes null, which is read as missing.
        members.push_back(jsonText(columnName(columns, column)) + ":" + jsonText(value));
    }
    return fmt::format(R"("features":{{{}}})", fmt::join(members, ","));
}

std::string graphLine(const Dataset& data, const Example& example) {
    std::vector<std::string> nodes;
    std::vector<std::string> edges;
    for (int index = 0; index < example.nodes.size(); ++index) {
        const int label = example.labels.empty() ? unknownLabel : example.labels[index];
        nodes.push_back(
            fmt::format(R"({{"label":{},{}}})",
                        label == unknownLabel ? "null" : jsonText(data.labelNames[label]),
                        featuresMember(example.nodes[index], data.features)));
        if (data.kind == DataKind::Sequences && index > 0) {
            edges.push_back(fmt::format("[{},{}]", index - 1, index));
        }
    }
    for (int index = 0; index < std::ssize(example.edges); ++index) {
        const auto [from, to] = example.edges[index];
        edges.push_back(
            example.edgeFeatures.size() == 0
                ? fmt::format("[{},{}]", from, to)
                : fmt::format(R"({{"from":{},"to":{},{}}})", from, to,
                              featuresMember(example.edgeFeatures[index], data.edgeFeatures)));
    }
    return fmt::format(
        "{{{}{}{}\"nodes\":[{}],\"edges\":[{}]}}\n",
        example.name.empty() ? "" : "\"id\":" + jsonText(example.name) + ",",
        example.weight == 1 ? "" : fmt::format("\"weight\":{},", example.weight),
        example.gridWidth == 0 ? "" : fmt::format("\"grid_width\":{},", example.gridWidth),
        fmt::join(nodes, ","), fmt::join(edges, ","));
}

Written writeJsonLines(const Dataset& data, const RunControl& control) {
    Written written;
    for (const Example& example : data.examples) {
        stopWritingIfAsked(control);
        if ((data.kind != DataKind::Graphs && data.kind != DataKind::Sequences) ||
            example.nodes.size() == 0 || !example.tokens.empty()) {
            throw Error(
                "JSON Lines holds only graphs, and sequences whose items are features, not words");
        }
        written.text += graphLine(data, example);
    }
    return written;
}

std::string writeJsonLinesPredictions(const LoadedData& loaded, const Predictions& predictions) {
    const Dataset& data = loaded.data;
    std::string text;
    for (int index = 0; index < data.size(); ++index) {
        const Prediction& prediction = predictions.examples[index];
        json graph = parseJson(data.examples[index].source);
        std::size_t position = 0;
        for (json& node : graph["nodes"]) {
            node["label"] = predictions.labelNames.at(prediction.labels.at(position++));
        }
        graph.erase("distance_bounds");
        graph.erase("finished");
        if (predictions.request.exact) {
            graph["answer"] = prediction.answerName();
        }
        if (!prediction.finished) {
            graph["finished"] = false;
        }
        if (prediction.distanceLower && prediction.distanceUpper) {
            graph["distance_bounds"] = {*prediction.distanceLower, *prediction.distanceUpper};
        }
        text.append(jsonText(graph)).append("\n");
    }
    return text;
}

} // namespace

Format jsonLinesFormat() {
    return {.name = "jsonl",
            .title = "JSON Lines graphs",
            .kind = FileKind::Dataset,
            .extensions = {".jsonl", ".ndjson"},
            .recognises =
                [](std::string_view start) {
                    return trimmed(start).find_first_of("{[") == 0 &&
                           std::ranges::any_of(std::array{"\"nodes\"", "\"edges\"", "\"links\""},
                                               [&](const char* key) {
                                                   return start.find(key) != std::string_view::npos;
                                               });
                },
            .readData =
                [](Source& source, const DataRequest& request) {
                    return GraphReader(source, request.training).read();
                },
            .writeData = writeJsonLines,
            .writePredictions = writeJsonLinesPredictions};
}

} // namespace tightrope
