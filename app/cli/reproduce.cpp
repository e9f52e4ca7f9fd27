#include "app/cli/command.h"

#include <tightrope/experiment/run/reproduce.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

Json cellJson(const TableCell& cell) {
    return {{"mean", orNull(cell.mean)},
            {"interval", orNull(cell.interval)},
            {"published", orNull(cell.published)}};
}

std::string describeCell(const TableCell& cell, double factor, int decimals) {
    if (!cell.mean) {
        return "-";
    }
    std::string text = fmt::format("{:.{}f}", factor * *cell.mean, decimals);
    if (cell.interval) {
        text += fmt::format(" ± {:.{}f}", factor * *cell.interval, decimals);
    }
    return cell.published ? fmt::format("{} ({:.3g})", text, factor * *cell.published) : text;
}

void printReproduction(const std::vector<TableRow>& table, bool withoutH) {
    Rows rows{
        {"Space", "Method", "Runs", "Train %", "Test %", "Distance", "Angle", "Training time"}};
    std::optional<double> allSeconds;
    for (const TableRow& row : table) {
        allSeconds = row.method == "all" ? row.trainSeconds.mean : allSeconds;
        TableCell time{.published =
                           withoutH ? std::nullopt : std::optional(row.publishedTimeRatio)};
        if (allSeconds) {
            time.mean = *row.trainSeconds.mean / *allSeconds;
        }
        rows.push_back({row.space, row.method, std::to_string(row.repetitions),
                        describeCell(row.trainDistortion, 100, 1),
                        describeCell(row.testDistortion, 100, 1), describeCell(row.distance, 1, 3),
                        describeCell(row.angle, 1, 1), describeCell(time, 1, 2)});
    }
    rows.emplace_back();
    rows.push_back(
        {withoutH
             ? "Means with 95% intervals. The hinge leaves H out, so nothing published compares."
             : "Means with 95% intervals; the published values are in brackets."});
    rows.push_back({"Train and test are distortions, angles are in degrees, and times are relative "
                    "to 'all'."});
    rows.push_back({std::string(reconstructionNote)});
    printTable(rows);
}

class Reproduce : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.addChoice("experiment", experiment_, {"random-outputs"}, "The published result");
        arguments.addChoice("--space", space_, options_.spaces, "Only this space of outputs");
        arguments.add("--repetitions", options_.repetitions, "N",
                      "How often to draw new data and train");
        arguments.addFlag("--without-h", options_.withoutH,
                          "The ablation: leave H out of the hinge");
    }

    void run(Context& context) override {
        options_.seed = context.seed.value_or(0);
        if (space_) {
            options_.spaces = {*space_};
        }
        const std::vector<TableRow> table = reproduceRandomOutputs(options_, context.control);
        if (!context.json) {
            printReproduction(table, options_.withoutH);
            return;
        }
        Json rows = Json::array();
        bool complete = true;
        for (const TableRow& row : table) {
            complete = complete && row.repetitions == options_.repetitions;
            rows.push_back({{"space", row.space},
                            {"method", row.method},
                            {"repetitions", row.repetitions},
                            {"train_distortion", cellJson(row.trainDistortion)},
                            {"test_distortion", cellJson(row.testDistortion)},
                            {"distance", cellJson(row.distance)},
                            {"angle", cellJson(row.angle)},
                            {"train_seconds", cellJson(row.trainSeconds)},
                            {"test_seconds", cellJson(row.testSeconds)}});
        }
        context.printJson({{"status", complete ? "completed" : "stopped"},
                           {"note", reconstructionNote},
                           {"rows", rows}});
    }

private:
    std::string experiment_;
    std::optional<std::string> space_;
    ReproduceOptions options_;
};

} // namespace

CommandEntry reproduceCommand() {
    return describeCommand<Reproduce>(
        {"reproduce", "Reproduce Honorio and Jaakkola's table of learning from random outputs",
         "tightrope reproduce random-outputs --space sets --repetitions 10"});
}

} // namespace tightrope::cli
