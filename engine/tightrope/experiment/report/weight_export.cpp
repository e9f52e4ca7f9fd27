#include <tightrope/experiment/report/weight_export.h>

#include <tightrope/core/words.h>
#include <tightrope/experiment/run/prepared_run.h>
#include <tightrope/io/documents/npz.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/text/csv_writer.h>
#include <tightrope/io/text/output_file.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tightrope {
namespace {

/// What is done to each input: a missing value is filled in, then (value - offset) * factor.
struct InputScaling {
    std::vector<std::string> names;
    std::vector<double> offsets;
    std::vector<double> factors;
    std::vector<double> fills;

    explicit InputScaling(const ColumnMap& map) : fills(map.means) {
        for (int input = 0; input < map.size(); ++input) {
            names.push_back(map.name(input));
            offsets.push_back(map.factors.empty() ? 0 : map.means[input]);
            factors.push_back(map.factors.empty() ? 1 : map.factors[input]);
        }
    }
};

/// A run's weights, and the label and input that each belongs to.
class WeightSheet {
public:
    WeightSheet(const PreparedRun& run, Weights weights, const StopCheck& checkStop)
        : run_(run), weights_(weights), checkStop_(checkStop), nodes_(run.map.nodes),
          edges_(run.map.edges), layout_(run.task.inputWeights(run.map)),
          inputs_(run.map.nodes.size()), gridSize_(layout_.labels * (inputs_ + 1)) {
        const std::size_t suffix = (": " + run.map.nodes.name(inputs_)).size();
        for (int label = 0; label < layout_.labels; ++label) {
            const std::string name = run.taught->weightName(indexOf(label, inputs_));
            labels_.push_back(name.substr(0, name.size() - suffix));
        }
        if (run.train.data->traits().isTable) {
            const Coordinates& shape = *run.train.graphs().coordinates(0);
            for (int scope = 0; scope < shape.scopeCount(); ++scope) {
                std::ranges::copy(shape.scope(scope), std::back_inserter(pairs_));
            }
        }
    }

    std::string csv() const {
        CsvWriter csv;
        for (const char* heading :
             {"name", "weight", "label", "feature", "offset", "factor", "fill", "scale"}) {
            csv.text(heading);
        }
        csv.endRow();
        for (int index = 0; index < std::ssize(weights_); ++index) {
            checkStop_();
            csv.text(run_.taught->weightName(index)).number(weights_[index]);
            if (index < gridSize_) {
                csv.text(labels_[layout_.byLabel ? index / (inputs_ + 1) : index % layout_.labels]);
                addInput(csv, nodes_,
                         layout_.byLabel ? index % (inputs_ + 1) : index / layout_.labels);
            } else {
                addInput(csv.text(""), edges_, edgeInputOf(index));
            }
            csv.endRow();
        }
        return csv.content();
    }

    std::string npz(std::vector<std::string>& warnings) const {
        constexpr double mostBytesOfNames = 250e6;
        NpzWriter archive;
        const auto addList = [&](const std::string& name, const auto& values) {
            checkStop_();
            archive.add(name, values, {values.size()});
        };
        const auto addScaling = [&](const std::string& prefix, const InputScaling& scaling) {
            addList(prefix + "features", scaling.names);
            addList(prefix + "offset", scaling.offsets);
            addList(prefix + "factor", scaling.factors);
            addList(prefix + "fill", scaling.fills);
        };
        std::vector<std::string> names;
        for (int index = 0; index < std::ssize(weights_); ++index) {
            checkStop_();
            names.push_back(run_.taught->weightName(index));
        }
        addList("weights", weights_);
        if (NpzWriter::bytesOf(names) <= mostBytesOfNames) {
            addList("names", names);
        } else {
            warnings.emplace_back(
                "the array 'names' would take over 250 MB in NumPy, and is left out; a CSV file "
                "has every name");
        }
        archive.add("scale", std::span(&run_.spec.scale, 1), {});
        if (layout_.labels == 0) {
            return std::move(archive).finish();
        }
        std::vector<double> coefficients;
        std::vector<double> biases;
        for (int label = 0; label < layout_.labels; ++label) {
            for (int input = 0; input <= inputs_; ++input) {
                (input < inputs_ ? coefficients : biases)
                    .push_back(weights_[indexOf(label, input)]);
            }
        }
        addList("labels", labels_);
        addScaling("", nodes_);
        archive.add("coefficients", coefficients, {labels_.size(), nodes_.names.size()});
        addList("bias", biases);
        if (run_.train.data->traits().isTable) {
            archive.add("pairs", pairs_, {pairs_.size() / 2, 2});
            addList("pair_weights", weights_.subspan(gridSize_));
        } else if (run_.map.structure != Structure::None) {
            addScaling("edge_", edges_);
            addEdgeArrays(archive);
        }
        return std::move(archive).finish();
    }

private:
    /// Of sequences and graphs, in the order of their weights.
    void addEdgeArrays(NpzWriter& archive) const {
        const std::size_t labels = labels_.size();
        Weights rest = weights_.subspan(gridSize_);
        const auto take = [&](const std::string& name, const std::vector<std::size_t>& shape) {
            const std::size_t count =
                std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
            archive.add(name, rest.first(count), shape);
            rest = rest.subspan(count);
        };
        if (run_.map.structure != Structure::Graph) {
            take("first", {labels});
            take("last", {labels});
        }
        take("edge_coefficients", {edges_.names.size(), labels, labels});
        take("transitions", {labels, labels});
        if (run_.map.structure == Structure::SkipChain) {
            take("skips", {labels, labels});
        }
    }

    int indexOf(int label, int input) const {
        return layout_.byLabel ? label * (inputs_ + 1) + input : input * layout_.labels + label;
    }

    /// The weights end with one for each pair of labels and each input of the edges, the bias last.
    std::optional<int> edgeInputOf(int index) const {
        if (edges_.names.empty()) {
            return std::nullopt;
        }
        const auto fromEnd = static_cast<int>(weights_.size()) - 1 - index;
        const int input = run_.map.edges.size() - fromEnd / (layout_.labels * layout_.labels);
        return input >= 0 ? std::optional(input) : std::nullopt;
    }

    void addInput(CsvWriter& csv, const InputScaling& scaling, std::optional<int> input) const {
        if (input && *input < std::ssize(scaling.names)) {
            csv.text(scaling.names[*input]).number(scaling.offsets[*input]);
            csv.number(scaling.factors[*input]).number(scaling.fills[*input]).text(run_.spec.scale);
        } else {
            csv.text(input ? "bias" : "").text("").text("").text("").text("");
        }
    }

    const PreparedRun& run_;
    const Weights weights_;
    const StopCheck& checkStop_;
    const InputScaling nodes_;
    const InputScaling edges_;
    const Task::InputWeights layout_;
    const int inputs_;   ///< Without the bias.
    const int gridSize_; ///< The weights of the labels' own inputs, with the bias.
    std::vector<std::string> labels_;
    std::vector<int> pairs_; ///< A table's joined labels, two for each pair.
};

bool isArchiveName(const std::filesystem::path& file) {
    return equalsIgnoringCase(file.extension().string(), ".npz");
}

} // namespace

void checkWeightsName(const std::filesystem::path& file) {
    if (!isArchiveName(file) &&
        !equalsIgnoringCase(withoutCompression(file).extension().string(), ".csv")) {
        throw Error(file.string(), 0, "weights are written as .csv or .npz");
    }
}

std::vector<std::string> exportWeights(const RunRecord& record, const RunData& data,
                                       const std::filesystem::path& file,
                                       const RunControl& control) {
    checkWeightsName(file);
    if (record.checkpoints.empty()) {
        throw Error("the run has no weights yet");
    }
    const StopCheck checkStop(control);
    const PreparedRun run(record, data, checkStop);
    const WeightSheet sheet(run, weightsOf(record.checkpoints.back(), run.dimension()), checkStop);
    std::vector<std::string> warnings;
    if (!record.finished()) {
        warnings.emplace_back("the run is unfinished; its latest weights are written");
    }
    writeFile(file, isArchiveName(file) ? sheet.npz(warnings) : sheet.csv(), control);
    return warnings;
}

} // namespace tightrope
