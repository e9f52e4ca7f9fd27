#include <tightrope/experiment/run/baselines.h>

#include <tightrope/core/error.h>
#include <tightrope/experiment/run/resolve.h>
#include <tightrope/experiment/run/run_options.h>

namespace tightrope {

namespace {

std::optional<RunSpec> resolvedIfSuitable(const RunSpec& spec, const Dataset& data) {
    try {
        return resolve(spec, data);
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

RunSpec withoutDefaults(const RunSpec& resolved, const Dataset& data) {
    RunSpec spec = resolved;
    for (const RunOption& option : runOptions()) {
        RunSpec shorter = spec;
        option.set(shorter, option.get({}));
        if (resolvedIfSuitable(shorter, data) == resolved) {
            spec = shorter;
        }
    }
    return spec;
}

std::vector<Baseline> baselinesFor(const RunSpec& resolved, const Dataset& data) {
    const RunSpec base = withoutDefaults(resolved, data);
    std::vector<Baseline> baselines;
    const auto offer = [&](std::string name, std::string_view option, const std::string& value) {
        if (value == "auto" || !optionApplies(option, resolved, data)) {
            return;
        }
        RunSpec spec = base;
        findRunOption(option).set(spec, value);
        if (resolvedIfSuitable(spec, data).value_or(resolved) != resolved) {
            baselines.push_back({std::move(name), spec});
        }
    };
    if (!trainsParser(resolved)) {
        offer("without edges", "structure", "none");
    }
    offer("shuffled labels", "shuffle-labels", "true");
    for (const std::string& inference : choicesFor("inference", data)) {
        offer(inference + " inference", "inference", inference);
    }
    for (const std::string& trainer : choicesFor("trainer", data)) {
        offer(trainer, "trainer", trainer);
    }
    return baselines;
}

} // namespace tightrope
