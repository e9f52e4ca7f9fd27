#pragma once

#include <tightrope/model/factor_graph.h>
#include <tightrope/structured/label_scheme.h>

#include <memory>

namespace tightrope {

struct Feature {
    int column = 0;
    double value = 0; ///< Finite, or NaN if missing: training fills in the column's mean.

    /// Missing values equal each other.
    bool operator==(const Feature& other) const;
};

/// Sparse rows. Within a row the columns increase; absent columns are 0.
class FeatureRows {
public:
    /// Takes the features in any order, sums repeated columns and drops zeros.
    void addRow(std::span<const Feature> features);
    int size() const { return static_cast<int>(ends_.size()); }
    std::span<const Feature> operator[](int row) const {
        return {features_.data() + (row > 0 ? ends_[row - 1] : 0), features_.data() + ends_[row]};
    }
    /// Every row's features, one row after another.
    std::span<const Feature> all() const { return features_; }

    bool operator==(const FeatureRows& other) const = default;

private:
    std::vector<Feature> features_;
    std::vector<std::size_t> ends_;
};

/// The columns of some FeatureRows. Training and test data are matched by name where both have
/// names, and otherwise by position.
struct FeatureColumns {
    int count = 0;
    std::vector<std::string> names; ///< One for each column, or empty if they are only numbered.
    /// A table's columns of words. Each gave a feature named "column=word" for every word.
    std::vector<std::string> oneHot;

    bool operator==(const FeatureColumns& other) const = default;
};

/// Two distinct nodes. Weights tell `from` and `to` apart.
struct Edge {
    int from = 0;
    int to = 0;

    bool operator==(const Edge& other) const = default;
};

/// A word of raw text. Whatever the file does not give is empty.
struct Token {
    std::string form;
    std::string lemma;
    std::string tag; ///< The given part of speech, which the parser reads and a tagger never does.
    std::string fineTag;
    std::string morphology;

    bool operator==(const Token& other) const = default;
};

enum class DataKind {
    MultiLabel, ///< One row of features, and a value for each of the dataset's labels.
    Sequences,  ///< A row of features or a token for each item, and a label for each.
    Graphs,     ///< A row for each node and for each edge, and a label for each node.
    Outputs,    ///< Generated: the key of the input's random bits, and the true elements.
};

/// What holds for all data of one kind.
struct KindTraits {
    std::string_view name;        ///< As `tightrope info` prints it.
    std::string_view description; ///< For messages.
    bool isTable = false;         ///< An example is one row, with a value for each label.
    bool labelsNodes = false;     ///< An example has several items or nodes, each with one label.
    bool hasEdges = false;        ///< The file says which nodes are joined.

    /// False for generated outputs, which no file format holds either.
    bool hasLabels() const { return isTable || labelsNodes; }
    bool isSequence() const { return labelsNodes && !hasEdges; }
};

const KindTraits& traitsOf(DataKind kind);

/// Stands in `Example::labels` for a label that is not known.
inline constexpr int unknownLabel = -1;

struct Example {
    std::string name;      ///< An identifier from the file, or empty.
    std::int64_t line = 0; ///< Where it starts in its file, or 0.
    double weight = 1;     ///< How much it counts in training, as so many copies would.
    FeatureRows nodes;     ///< Empty for a sequence that has only tokens.
    /// As DataKind says; in sequences and graphs, indices into `Dataset::labelNames`.
    /// Empty if the example is unlabelled.
    Assignment labels;

    std::vector<Edge> edges;  ///< Graphs only.
    FeatureRows edgeFeatures; ///< A row for each edge, or no rows at all.
    int gridWidth = 0;        ///< Above 0 if the nodes are an image's pixels, in rows this long.

    std::vector<Token> tokens; ///< Sequences of raw text only.
    std::vector<int> heads;    ///< Each token's head, from 1, with 0 for the root; or empty.
    /// If the tokens are a whole document: where its second and later sentences start, in order.
    std::vector<int> sentenceStarts;

    /// The example's text as read, for a writer that keeps what training does not use.
    std::string source;

    /// The items of a sequence or the nodes of a graph.
    int nodeCount() const;
    bool startsSentence(int item) const;
    bool endsSentence(int item) const;

    bool operator==(const Example& other) const = default;
};

/// What is known about generated data beyond its examples. Opaque outside the engine.
struct Recipe;

struct Dataset {
    DataKind kind = DataKind::MultiLabel;
    std::string name;    ///< For messages: the file's path, or "synthetic:NAME".
    bool sparse = false; ///< Whether the file leaves out the features that are 0.
    FeatureColumns features;
    FeatureColumns edgeFeatures;
    /// Distinct. Training and test data are matched by these. Empty if there are no labels.
    std::vector<std::string> labelNames;
    std::vector<Example> examples;
    std::shared_ptr<const Recipe> recipe; ///< Null unless generated.
    /// Whether rows list only the labels that are on, so that one which no row names is off
    /// throughout, and not unknown.
    bool unlistedLabelsAreOff = false;
    /// For each of a table's labels, the names of its values, which `Example::labels` indexes; none
    /// for a label that is on or off. Empty if all of them are.
    std::vector<std::vector<std::string>> labelValues;

    const KindTraits& traits() const { return traitsOf(kind); }
    bool isGenerated() const { return recipe != nullptr; }
    /// The same columns and labels, with only the examples at these indices.
    Dataset subset(std::span<const int> indices) const;
    int size() const { return static_cast<int>(examples.size()); }
    int labelCount() const { return static_cast<int>(labelNames.size()); }
};

/// Throws Error, naming the example, if the dataset breaks a rule stated above.
void validate(const Dataset& dataset);

/// The data that a run is given, before its options hold any out.
struct RunData {
    std::shared_ptr<const Dataset> train;
    std::shared_ptr<const Dataset> test; ///< May be null.
};

/// What to give beside each example's rounded relaxed solution. It needs a model with a relaxation.
struct PredictionRequest {
    /// Whether a fractional example is solved exactly. If it is given, tables name each answer.
    std::optional<bool> exact;
    bool scores = false;      ///< The margins and the marginals.
    int best = 0;             ///< How many of the best labellings to list.
    bool keepsLabels = false; ///< Whether the labels that the data gives are held.

    bool operator==(const PredictionRequest& other) const = default;
};

enum class AnswerKind {
    Integral,    ///< The relaxed solution has no fractions, so no answer scores more.
    Rounded,     ///< It has some. Another answer may score more.
    Exact,       ///< A search proved that no answer scores more.
    Approximate, ///< The best of some proposed outputs.
};

struct RankedLabels {
    double score = 0;
    Assignment labels;
};

/// A trained model's answer for one example.
struct Prediction {
    /// As in Example. In sequences and graphs, indices into `Predictions::labelNames`.
    /// Empty for a parse.
    Assignment labels;
    std::vector<int> heads; ///< A parse only.
    /// The integrality distance lies between these (F and U in the manual). A parse has none.
    std::optional<double> distanceLower;
    std::optional<double> distanceUpper;
    bool finished = true; ///< False for the quick answer that an example gets after a stop.
    AnswerKind kind = AnswerKind::Rounded;

    /// These are empty unless they were asked for, and reached before any stop. The first two have
    /// a number for each state of each variable in turn. A margin is the best score with the
    /// variable in that state less the best without: infinite if there is no choice, and NaN if it
    /// is unproven.
    std::vector<double> margins;
    std::vector<double> marginals; ///< The relaxed solution.
    std::vector<RankedLabels> best;

    /// "integral", "rounded", "exact", "approximate" or "quick".
    std::string_view answerName() const;
};

struct Predictions {
    std::vector<std::string> labelNames; ///< The model's, which may differ from the data's.
    std::vector<Prediction> examples;    ///< In the data's order.
    LabelScheme scheme;                  ///< What the states in `Prediction::labels` mean.
    std::vector<std::vector<std::string>> labelValues; ///< The model's; see Dataset.
    PredictionRequest request;
};

} // namespace tightrope
