#include <tightrope/io/answers/answer_file.h>

#include <tightrope/io/answers/answer_json.h>
#include <tightrope/io/text/output_file.h>

namespace tightrope {

void writeAnswer(const std::filesystem::path& path, const FactorGraph& graph,
                 const AnalysisOptions& options, const Analysis& analysis, const Findings& findings,
                 const RunControl& control) {
    Json object = answerJson(graph, options, analysis, findings);
    object["warnings"] = Json::array();
    writeFile(path, oneLine(object) + '\n', control);
}

} // namespace tightrope
