#include <tightrope/io/answers/bound_json.h>

namespace tightrope {
namespace {

Json termsJson(const std::vector<BoundTerm>& terms) {
    Json object = Json::object();
    for (const BoundTerm& term : terms) {
        object[term.name] = term.value;
    }
    return object;
}

} // namespace

Json boundJson(const BoundReport& report, std::optional<double> target) {
    return {{"value", report.value},
            {"vacuous", report.vacuous()},
            {"vacuous_from", report.vacuousFrom},
            {"guarantee", report.guarantee()},
            {"unmet", report.unmet()},
            {"terms", termsJson(report.terms)},
            {"inputs", termsJson(report.inputs)},
            {"examples_needed",
             countJson(examplesNeeded(report, target.value_or(report.vacuousFrom)))}};
}

} // namespace tightrope
