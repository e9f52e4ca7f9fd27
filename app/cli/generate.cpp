#include "app/cli/command.h"

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/project.h>
#include <tightrope/io/data_files.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/model/examples.h>
#include <tightrope/structured/recipe.h>
#include <tightrope/structured/synthetic.h>

#include <fmt/format.h>

#include <algorithm>

namespace tightrope::cli {
namespace {

/// In the order of Coupling.
const std::vector<std::string> couplingNames{"attractive", "repulsive", "mixed", "potts"};

/// "frustrated-triangle" for the gallery's "Frustrated triangle".
std::string kindOfExample(const ModelExample& example) {
    std::string kind = asciiLowerCase(example.title);
    std::erase_if(kind, [](char c) { return c == ',' || c == '\''; });
    std::ranges::replace(kind, ' ', '-');
    return kind;
}

std::string generatedKinds() {
    std::vector<std::string> examples;
    std::ranges::transform(modelExamples(), std::back_inserter(examples), kindOfExample);
    return fmt::format("a model ({}), one from the gallery ({}) or a dataset ({})",
                       fmt::join(namesIn(modelGenerators()), ", "), fmt::join(examples, ", "),
                       fmt::join(namesIn(syntheticKinds()), ", "));
}

class Generate : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.add("kind", kind_, "KIND", "What to make: " + generatedKinds());
        arguments.add("--out", out_, "FILE", "Required; its extension picks the format");
        arguments.add("--size", options_.size, "N",
                      "The variables, or the side of a grid or an image");
        arguments.add("--states", options_.states, "N", "Each variable's states");
        arguments.addChoice("--coupling", coupling_, couplingNames, "How neighbours score");
        arguments.add("--strength", options_.strength, "X", "The largest coupling");
        arguments.add("--field", options_.field, "X", "The largest score of a state alone");
        arguments.add("--degree", options_.degree, "X",
                      "The mean number of neighbours in a random graph");
        arguments.add("--noise", options_.noise, "X", "The chance that a pixel is replaced");
        arguments.add("--examples", examples_, "N", "A dataset's size");
        arguments.add("--test-out", testOut_, "FILE",
                      "Also write as many examples again, to hold out");
    }

    void run(Context& context) override {
        if (!out_) {
            throw Error("--out FILE is required");
        }
        OutputGuard().writes(*out_).writes(testOut_.value_or(""));
        options_.seed = context.seed.value_or(0);
        options_.coupling = static_cast<Coupling>(std::ranges::find(couplingNames, coupling_) -
                                                  couplingNames.begin());
        kind_.erase(0, kind_.starts_with(syntheticPrefix) ? syntheticPrefix.size() : 0);
        const bool dataset = std::ranges::count(syntheticKinds(), kind_.substr(0, kind_.find(':')),
                                                &SyntheticKind::name) > 0;
        const Json made = dataset ? writeData(context) : writeGraph(context);
        if (context.json) {
            context.printJson(made);
        } else {
            printTable({{fmt::format("Wrote {} to {}.",
                                     dataset ? counted(made["examples"], "example")
                                             : counted(made["variables"], "variable"),
                                     *out_)}});
        }
    }

private:
    /// Only a model generator reads any of them, and it may not read all.
    void refuseUnreadOptions(const ModelGenerator* generator = nullptr) const {
        const GeneratorOptions usual;
        for (const auto& [name, given] :
             {std::pair("size", !generator && options_.size != usual.size),
              {"states", !generator && options_.states != usual.states},
              {"coupling", options_.coupling != usual.coupling},
              {"strength", options_.strength != usual.strength},
              {"field", options_.field != usual.field},
              {"degree", options_.degree != usual.degree},
              {"noise", options_.noise != usual.noise}}) {
            if (given && (!generator || std::ranges::count(generator->options, name) == 0)) {
                throw Error(fmt::format("{} does not take --{}", kind_, name));
            }
        }
    }

    FactorGraph makeGraph(const Context& context) const {
        const ReadingControl reading = context.reading();
        if (const auto generator =
                std::ranges::find(modelGenerators(), kind_, &ModelGenerator::name);
            generator != modelGenerators().end()) {
            refuseUnreadOptions(&*generator);
            return generateModel(kind_, options_).graph;
        }
        const auto example = std::ranges::find(modelExamples(), kind_, kindOfExample);
        if (example == modelExamples().end()) {
            throw Error(fmt::format("there is no kind '{}'; choose {}", kind_, generatedKinds()));
        }
        refuseUnreadOptions();
        return example->make().model.graph;
    }

    Json writeGraph(Context& context) const {
        if (examples_ || testOut_) {
            throw Error("--examples and --test-out are for datasets");
        }
        const FactorGraph graph = makeGraph(context);
        context.warn(writeModel(*out_, graph, context.allOrNothing()));
        return {{"out", *out_},
                {"format", formatByExtension(*out_)->name},
                {"variables", graph.variableCount()},
                {"factors", graph.factorCount()}};
    }

    Json writeData(Context& context) const {
        refuseUnreadOptions();
        if (kind_ == "drawn-graph") {
            throw Error("no file format holds drawn-graph; give 'train' the model itself");
        }
        const RunData data =
            generateData(kind_, {.examples = examples_, .seed = options_.seed}, context.reading());
        if (!data.train->traits().hasLabels()) {
            throw Error(
                fmt::format("no file format holds {0}; train on synthetic:{0} directly", kind_));
        }
        context.warn(writeDataset(*out_, *data.train, context.allOrNothing()));
        if (data.train->recipe->featureBound) {
            context.warn(fmt::format("a file holds only the examples; train on synthetic:{} for "
                                     "bounds that are guarantees",
                                     kind_));
        }
        if (testOut_) {
            writeDataset(*testOut_, *data.test, context.allOrNothing());
        }
        return {{"out", *out_},
                {"format", formatByExtension(*out_)->name},
                {"examples", data.train->size()},
                {"features", data.train->features.count},
                {"labels", data.train->labelCount()}};
    }

    std::string kind_;
    std::optional<std::string> out_;
    GeneratorOptions options_;
    std::string coupling_ = "mixed";
    std::optional<int> examples_;
    std::optional<std::string> testOut_;
};

} // namespace

CommandEntry generateCommand() {
    return describeCommand<Generate>(
        {"generate", "Write a generated model or dataset",
         "tightrope generate grid --size 10 --coupling mixed --seed 1 --out glass.uai"});
}

} // namespace tightrope::cli
