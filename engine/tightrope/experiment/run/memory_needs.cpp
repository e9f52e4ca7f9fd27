#include <tightrope/experiment/run/memory_needs.h>

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace tightrope {
namespace {

/// The program itself, and each thread's stack and arena.
constexpr double fixedBytes = 300e6;

double memoryLimit() {
    const double physical =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    rlimit addressSpace{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &addressSpace);
    return std::min(physical, static_cast<double>(addressSpace.rlim_cur));
}

void requireMemory(double bytes, const Dataset& data, const std::string& cause) {
    // Below the fixed part, the estimate says too little to refuse on.
    if (bytes > fixedBytes && bytes + fixedBytes > memoryLimit()) {
        throw Error(
            data.name, 0,
            fmt::format("{} would take about {:.1f} GB of memory, and the limit here is {:.1f} GB",
                        cause, (bytes + fixedBytes) / 1e9, memoryLimit() / 1e9));
    }
}

double labelBytes(const Dataset* data) {
    double labels = 0;
    for (int index = 0; data != nullptr && index < data->size(); ++index) {
        labels += static_cast<double>(data->examples[index].labels.size());
    }
    return labels * sizeof(int);
}

/// What one thread holds to solve the largest example: its scores, marginals and messages.
double solverBytes(const GraphSet& graphs, bool onOutputs) {
    constexpr double arrays = 4;
    double largest = 0;
    for (int example = 0; example < graphs.size(); ++example) {
        const Coordinates& shape = *graphs.coordinates(example);
        const bool sharesTable = graphs.isChainAt(example) && !onOutputs;
        largest = std::max<double>(largest, sharesTable ? shape.variableEntries() : shape.size());
    }
    return arrays * largest * sizeof(double);
}

double trainingBytes(const PreparedRun& run, int threads, bool saved) {
    // The trainer's weights, mean and scratch, and the last checkpoint. A saved run adds its first
    // and latest checkpoints, the random reference, and the stored state on its way to the file.
    const double weightCopies = saved ? 15 : 4;
    double bytes = weightCopies * run.dimension() * sizeof(double);
    if (run.settings.trainer->needsOnOrOffLabels) {
        // It has a double for each label of each example, and with costs a second.
        bytes += (saved ? 3 : 1) * (run.settings.costs.isUniform() ? 2 : 4) *
                 labelBytes(run.train.data.get());
    }
    double solver = 0;
    for (const Split split : {Split::Train, Split::Test}) {
        if (run.size(split) > 0 && run.task.traits.hasRelaxation) {
            bytes += 2 * labelBytes(run.part(split).data.get());
            solver = std::max(
                solver, solverBytes(run.part(split).graphs(), run.settings.trainer->onOutputs));
        }
    }
    return bytes + (threads + 1) * solver;
}

} // namespace

void requireMemoryForLabels(const RunData& data, int copies) {
    requireMemory(
        copies * (labelBytes(data.train.get()) + labelBytes(data.test.get())), *data.train,
        fmt::format("{} examples of {} labels", data.train->size(), data.train->labelCount()));
}

void requireMemoryToTrain(const PreparedRun& run, int threads, bool saved) {
    requireMemory(trainingBytes(run, threads, saved), *run.train.data,
                  fmt::format("training {} weights for {} labels", run.dimension(),
                              run.map.labelNames.size()));
}

int trainingsThatFit(const PreparedRun& run, bool saved) {
    // Half is left for the data, of which each has a copy.
    return static_cast<int>(std::clamp(memoryLimit() / 2 / trainingBytes(run, 1, saved), 1.0, 1e6));
}

void requireMemoryToPredict(const MappedData& data, int threads) {
    double answers = 0;
    for (int example = 0; example < data.size(); ++example) {
        answers += data.graphs().coordinates(example)->variableCount();
    }
    requireMemory(2 * answers * sizeof(int) + labelBytes(data.data.get()) +
                      threads * solverBytes(data.graphs(), false),
                  *data.data, fmt::format("labelling {} examples", data.size()));
}

} // namespace tightrope
