#include "app/cli/command.h"

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>
#include <tightrope/experiment/project/output_guard.h>
#include <tightrope/experiment/project/project.h>
#include <tightrope/io/data_files.h>
#include <tightrope/io/formats.h>
#include <tightrope/io/model_files.h>
#include <tightrope/io/picture_files.h>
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
        arguments.add("--size", size_, "N", "The variables, or the side of a grid or an image");
        arguments.add("--states", states_, "N", "Each variable's states");
        arguments.addChoice("--coupling", coupling_, couplingNames, "How neighbours score");
        arguments.add("--strength", options_.strength, "X", "The largest coupling");
        arguments.add("--field", options_.field, "X", "The largest score of a state alone");
        arguments.add("--degree", options_.degree, "X",
                      "The mean number of neighbours in a random graph");
        arguments.add("--noise", options_.noise, "X", "The chance that a pixel is replaced");
        arguments.add("--image", image_, "PNG", "For denoising: the picture to clean");
        arguments.add("--left", left_, "PNG", "For stereo: the left picture");
        arguments.add("--right", right_, "PNG", "For stereo: the right picture");
        arguments.add("--examples", examples_, "N", "A dataset's size");
        arguments.add("--test-out", testOut_, "FILE",
                      "Also write as many examples again, to hold out");
    }

    void run(Context& context) override {
        if (!out_) {
            throw Error("--out FILE is required");
        }
        OutputGuard()
            .reads(image_.value_or(""))
            .reads(left_.value_or(""))
            .reads(right_.value_or(""))
            .writes(*out_)
            .writes(testOut_.value_or(""));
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
    void refuseUnreadOptions(const std::vector<std::string_view>& read = {}) const {
        const GeneratorOptions usual;
        for (const auto& [name, given] :
             {std::pair("size", size_.value_or(usual.size) != usual.size),
              {"states", states_.value_or(usual.states) != usual.states},
              {"coupling", options_.coupling != usual.coupling},
              {"strength", options_.strength != usual.strength},
              {"field", options_.field != usual.field},
              {"degree", options_.degree != usual.degree},
              {"noise", options_.noise != usual.noise},
              {"image", image_.has_value()},
              {"left", left_.has_value()},
              {"right", right_.has_value()}}) {
            if (given && std::ranges::count(read, name) == 0) {
                throw Error(fmt::format(
                    "{}{} does not take --{}", kind_,
                    std::ranges::count(read, "image") + std::ranges::count(read, "left") > 0
                        ? " of pictures"
                        : "",
                    name));
            }
        }
    }

    FactorGraph generated(const ModelGenerator& generator, const RunControl& control) const {
        GeneratorOptions options = options_;
        options.size = size_.value_or(std::max(generator.usualSize, 1));
        options.states = states_.value_or(std::max(generator.usualStates, 2));
        if (kind_ == "denoising" && image_) {
            refuseUnreadOptions({"image", "states", "strength", "noise"});
            return denoisingModel(readPicture(*image_, control), options).graph;
        }
        if (kind_ == "stereo" && (left_ || right_)) {
            refuseUnreadOptions({"left", "right", "states", "strength"});
            if (!left_ || !right_ || !states_) {
                throw Error(
                    "a stereo pair needs --left, --right and --states, which is one more than "
                    "the largest shift in pixels");
            }
            const GreyPicture left = readPicture(*left_, control);
            return stereoModel(left, readPicture(*right_, control), options).graph;
        }
        std::vector<std::string_view> read = generator.options;
        read.insert(read.end(), {generator.usualSize > 0 ? "size" : "",
                                 generator.usualStates > 0 ? "states" : ""});
        refuseUnreadOptions(read);
        return generateModel(kind_, options).graph;
    }

    FactorGraph makeGraph(const Context& context) const {
        const ReadingControl reading = context.reading();
        if (const auto generator =
                std::ranges::find(modelGenerators(), kind_, &ModelGenerator::name);
            generator != modelGenerators().end()) {
            return generated(*generator, reading);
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
    std::optional<int> size_;
    std::optional<int> states_;
    std::optional<std::string> image_;
    std::optional<std::string> left_;
    std::optional<std::string> right_;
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
