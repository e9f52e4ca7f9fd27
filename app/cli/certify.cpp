#include "app/cli/command.h"
#include "app/cli/run_on_data.h"
#include "app/cli/run_report.h"

#include <tightrope/experiment/sweep/run_history.h>

#include <fmt/format.h>

namespace tightrope::cli {
namespace {

class Certify : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        arguments.add("--delta", delta_, "D", "The chance that the guarantee may fail");
    }

    void run(Context& context) override {
        const auto [record, loaded, project, run] = inputs_.load(context, OutlineBlobs::Load);
        const Certificate found = certify(project, run, loaded.data, delta_, context.control);
        if (found.unsolved > 0) {
            context.warn(fmt::format("stopped early: {} examples count with a distance of 1",
                                     found.unsolved));
        }
        if (context.json) {
            context.printJson({{"examples", found.examples},
                               {"status", found.unsolved > 0 ? "stopped" : "completed"},
                               {"unsolved", found.unsolved},
                               {"integral_share", found.integralShare},
                               {"distance_bounds", {found.distanceLower, found.distanceUpper}},
                               {"bounds", {{"held-out", boundJson(found.bound)}}}});
            return;
        }
        printTable(
            {{fmt::format(
                 "{:.4g}% of {} examples have integral solutions; their mean distance lies in "
                 "[{:.4g}, {:.4g}].",
                 100 * found.integralShare, found.examples, found.distanceLower,
                 found.distanceUpper)},
             {}});
        printBound(found.bound);
    }

private:
    RunOnData inputs_;
    double delta_ = 0.05;
};

} // namespace

CommandEntry certifyCommand() {
    return describeCommand<Certify>(
        {"certify", "Bound a run's expected integrality distance from new data; it needs no labels",
         "tightrope certify yeast.tightrope new.arff --delta 0.01"});
}

} // namespace tightrope::cli
