#pragma once

#include <tightrope/core/error.h>
#include <tightrope/experiment/run/train.h>
#include <tightrope/structured/synthetic.h>

#include <algorithm>

namespace tightrope::test {

/// Generated examples, as if read from a file. Each `sample` has others.
inline std::shared_ptr<Dataset> fileRows(int count, std::uint64_t sample,
                                         std::string_view source = "multi-label:3:2") {
    auto data = std::make_shared<Dataset>(*generateData(source, {count, 0, nullptr, sample}).test);
    data->recipe = nullptr;
    return data;
}

inline RunRecord trainWithoutCurves(RunRecord record, const RunData& data) {
    return train(std::move(record), data, {}, {.curves = false});
}

inline BoundReport boundNamed(const std::vector<BoundReport>& reports, std::string_view name) {
    const auto found = std::ranges::find(reports, name, &BoundReport::name);
    return found != reports.end() ? *found : throw Error("no such bound");
}

inline BoundReport finalBound(const RunRecord& record, std::string_view name) {
    return boundNamed(boundsAt(record, record.lastMeasured().value()), name);
}

inline double inputNamed(const BoundReport& report, std::string_view name) {
    const auto found = std::ranges::find(report.inputs, name, &BoundTerm::name);
    return found != report.inputs.end() ? found->value : throw Error("no such input");
}

} // namespace tightrope::test
