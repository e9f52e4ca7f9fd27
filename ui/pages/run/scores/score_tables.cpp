#include "ui/pages/run/scores/score_tables.h"

#include "ui/support/labels.h"

namespace tightrope::ui {
namespace {

Results scoreRows(const QString& title, const QString& heading,
                  const std::vector<LabelScore>& scores) {
    Results results{
        .title = title,
        .columns = {
            {heading},
            {Tr::tr("Precision"),
             Tr::tr("Of the times it was given, the share that were right. A dash, if it "
                    "was never given, counts as 0 in the means.")},
            {Tr::tr("Recall"), Tr::tr("Of the times it was true, the share that were found.")},
            {"F1", Tr::tr("The harmonic mean of precision and recall.")},
            {Tr::tr("Support"), Tr::tr("How often it is true.")}}};
    for (const LabelScore& score : scores) {
        results.rows.push_back({{toQt(score.name)},
                                percentCell(score.precision()),
                                percentCell(score.recall()),
                                percentCell(score.f1()),
                                numberCell(score.support())});
    }
    return results;
}

} // namespace

Results labelResults(const LabelScores& scores) {
    return scoreRows(Tr::tr("Scores by label"), Tr::tr("Label"), scores.labels);
}

Results entityResults(const LabelScores& scores) {
    return scoreRows(Tr::tr("Scores by type of entity"), Tr::tr("Entity"), scores.entities);
}

} // namespace tightrope::ui
