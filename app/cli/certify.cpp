#include "app/cli/command.h"
#include "app/cli/run_on_data.h"
#include "app/cli/run_report.h"

#include <tightrope/experiment/answers/run_json.h>
#include <tightrope/experiment/guarantees/advice.h>
#include <tightrope/experiment/sweep/run_history.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

void printCertificate(const Certificate& found, const RunRecord& record) {
    if (const std::optional<std::string> tight = tightByStructure(record)) {
        printTable({{*tight}});
    } else if (found.unsolved > 0) {
        printTable({{fmt::format("Stopped after {} of {} examples.",
                                 found.examples - found.unsolved, found.examples)}});
    } else if (found.hasDistances()) {
        printTable({{fmt::format("{:.4g}% of {} examples have integral solutions; their mean "
                                 "distance lies in [{:.4g}, {:.4g}].",
                                 100 * found.integralShare, found.examples, found.distanceLower,
                                 found.distanceUpper)}});
    } else {
        printTable({{fmt::format("{} examples have labels.", found.examples)}});
    }
    if (found.unread > 0) {
        printTable(
            {{fmt::format("The target was reached with {} examples unread.", found.unread)}});
    }
    const std::vector<BoundReport> reports = boundsToShow(record, found.bounds());
    if (reports.empty()) {
        printTable({{"To bound its error, give labelled data and no --target."}});
        return;
    }
    printTable(Rows(1));
    printBound(reports.front());
    if (reports.size() > 1) {
        printBounds(reports);
    }
}

class Certify : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        arguments.add("--delta", delta_, "D", "The chance that the guarantee may fail");
        arguments.add("--target", target_, "VALUE",
                      "Stop reading examples once the anytime bound is at most this");
    }

    void run(Context& context) override {
        const auto [record, loaded, project, run] = inputs_.load(context, OutlineBlobs::Load);
        const Certificate found =
            certify(project, run, loaded.data, delta_, context.control, {.target = target_});
        if (found.unsolved > 0) {
            context.warn(
                fmt::format("stopped early: {} examples count at their worst{}", found.unsolved,
                            found.hasDistances() ? ", but not against the anytime bound" : ""));
        }
        if (target_ && found.bound.value > *target_) {
            context.warn(fmt::format("the target of {} was not reached", *target_));
        }
        if (context.json) {
            context.printJson(certificateJson(found, *record));
        } else {
            printCertificate(found, *record);
        }
    }

private:
    RunOnData inputs_;
    double delta_ = 0.05;
    std::optional<double> target_;
};

} // namespace

CommandEntry certifyCommand() {
    return describeCommand<Certify>(
        {"certify",
         "Bound a run's expected integrality distance from new data, and with labels its error",
         "tightrope certify yeast.tightrope new.arff --delta 0.01"});
}

} // namespace tightrope::cli
