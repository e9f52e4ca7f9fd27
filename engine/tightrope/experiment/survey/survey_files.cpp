#include <tightrope/experiment/survey/survey_files.h>

#include <tightrope/experiment/survey/survey_row.h>
#include <tightrope/io/answers/bound_json.h>
#include <tightrope/io/text/csv_writer.h>
#include <tightrope/io/text/json_text.h>
#include <tightrope/io/text/source.h>

#include <fmt/format.h>

namespace tightrope {
namespace {

Json spreadJson(const Quartiles& spread) {
    const auto ifAny = [&](double value) { return spread.count > 0 ? Json(value) : Json(); };
    return {{"count", spread.count},          {"mean", ifAny(spread.mean)},
            {"min", ifAny(spread.least)},     {"lower_quartile", ifAny(spread.lowerQuartile)},
            {"median", ifAny(spread.median)}, {"upper_quartile", ifAny(spread.upperQuartile)},
            {"max", ifAny(spread.most)}};
}

Json summaryJson(const SurveySummary& summary) {
    const auto shareOf = [&](int count) {
        return summary.models > 0 ? Json(1.0 * count / summary.models) : Json();
    };
    Json bounds = Json::object();
    if (summary.distanceBound && summary.notTightBound) {
        bounds = {{"held-out", boundJson(*summary.distanceBound)},
                  {"not-tight", boundJson(*summary.notTightBound)}};
    }
    return {{"counts",
             {{"models", summary.models},
              {"distinct", summary.distinct},
              {"tight", summary.tight},
              {"not_tight", summary.notTight},
              {"infeasible", summary.infeasible},
              {"stopped", summary.stopped},
              {"error", summary.failed}}},
            {"tight_share", shareOf(summary.tight)},
            {"integral_share", shareOf(summary.integral)},
            {"gaps", spreadJson(summary.gaps)},
            {"distances", spreadJson(summary.distances)},
            {"counted_distances", spreadJson(summary.countedDistances)},
            {"bounds", std::move(bounds)}};
}

Survey readShard(const std::string& file, const RunControl& control) {
    const Source source(file, control);
    try {
        const nlohmann::json object = parseJson(source.text());
        const nlohmann::json& shard = object.at("shard");
        Survey part{.shard = parseShard(shard.at("index").dump() + '/' + shard.at("count").dump()),
                    .listed = shard.at("models"),
                    .digest = shard.at("digest"),
                    .isTightened = object.at("tightened")};
        for (const nlohmann::json& row : object.at("models")) {
            part.rows.push_back(rowFromJson(row));
        }
        return part;
    } catch (const nlohmann::json::exception&) {
        throw Error(file, 0, "this is not what 'survey --shard I/N --json' prints");
    } catch (const Error& error) {
        throw Error(file, 0, error.cause());
    }
}

} // namespace

std::string surveyJson(const Survey& survey, const SurveySummary& summary,
                       const std::vector<std::string>& warnings) {
    Json rest = summaryJson(summary);
    rest["tightened"] = survey.isTightened;
    rest["shard"] = survey.shard ? Json{{"index", survey.shard->index},
                                        {"count", survey.shard->count},
                                        {"models", survey.listed},
                                        {"digest", survey.digest}}
                                 : Json();
    rest["warnings"] = warnings;
    std::string text = R"({"models":[)";
    for (const SurveyRow& row : survey.rows) {
        text.append(&row == survey.rows.data() ? "" : ",").append(row.json);
    }
    return text.append("],").append(oneLine(rest), 1);
}

std::string surveyCsv(const Survey& survey) {
    CsvWriter csv;
    for (const char* heading :
         {"file", "status", "variables", "factors", "relaxed_value", "exact_value",
          "fractional_variables", "tight", "integrality_gap", "integrality_distance",
          "distance_lower", "distance_upper", "counted_distance", "seconds", "fingerprint", "error",
          "warnings"}) {
        csv.text(heading);
    }
    csv.endRow();
    for (const SurveyRow& row : survey.rows) {
        const auto ifRead = [&](double value) {
            return row.error.empty() ? std::optional(value) : std::nullopt;
        };
        const auto& bounds = row.distanceBounds;
        csv.text(row.file).text(toString(row.outcome));
        csv.number(ifRead(row.variables)).number(ifRead(row.factors));
        csv.number(row.relaxedValue).number(row.exactValue).number(row.fractionalVariables);
        csv.text(!row.tight ? "" : *row.tight ? "true" : "false");
        csv.number(row.gap).number(row.distance);
        bounds ? csv.number(bounds->lower).number(bounds->upper) : csv.number({}).number({});
        csv.number(row.countedDistance()).number(ifRead(row.seconds));
        csv.text(row.fingerprint).text(row.error);
        csv.text(fmt::format("{}", fmt::join(row.warnings, "; "))).endRow();
    }
    return csv.content();
}

Survey mergeSurveyShards(const std::vector<std::string>& files, const RunControl& control) {
    struct Part {
        std::string file;
        Survey survey;
        std::size_t taken = 0;
    };
    std::map<std::int64_t, Part> parts;
    Survey whole;
    Shard dealing;
    for (const std::string& file : files) {
        Survey part = readShard(file, control);
        if (parts.empty()) {
            whole = {.listed = part.listed, .digest = part.digest, .isTightened = part.isTightened};
            dealing = *part.shard;
        }
        const auto [index, count] = *part.shard;
        if (part.digest != whole.digest || count != dealing.count) {
            throw Error(file, 0,
                        "its models, options or number of shards differ from those of " + files[0]);
        }
        if (!parts.try_emplace(index, Part{file, std::move(part)}).second) {
            throw Error(file, 0,
                        fmt::format("shard {} was given already, as {}", index, parts[index].file));
        }
    }
    for (std::int64_t index = 1; index <= dealing.count; ++index) {
        if (!parts.contains(index)) {
            throw Error(fmt::format("shard {} of {} is missing, and the bounds need every model",
                                    index, dealing.count));
        }
    }
    for (std::int64_t place = 0; place < whole.listed; ++place) {
        Part& part = parts[dealing.holderOf(place)];
        if (part.taken == part.survey.rows.size()) {
            throw Error(part.file, 0, "it lacks some of its shard's rows");
        }
        whole.rows.push_back(std::move(part.survey.rows[part.taken++]));
    }
    for (const auto& [index, part] : parts) {
        if (part.taken < part.survey.rows.size()) {
            throw Error(part.file, 0, "it has more rows than its shard has models");
        }
    }
    return whole;
}

} // namespace tightrope
