#pragma once

#include "ui/views/charts/picture.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/experiment/project/run_results.h>

#include <QTabWidget>

namespace tightrope::ui {

/// Predictions in detail: one example's sentence, margins and best labellings, and the figures of
/// labelled data. A tab with nothing to show is hidden.
class AnswerTabs : public QTabWidget {
public:
    AnswerTabs();

    void showScores(const SavedPredictions& predictions, const LabelScores& scores);
    /// `data` may be null.
    void showExample(const SavedPredictions& predictions, int example, const Dataset* data);
    /// Adds a tab of the owner's, hidden at first.
    void addHidden(QWidget* page, const QString& title);
    void bringUp(QWidget* page);
    /// If that page is shown, turns to the first tab.
    void leave(QWidget* page);

private:
    void offer(QWidget* page, bool offered);
    /// count() if all are hidden.
    int firstOffered() const;

    Picture* sentence_ = new Picture;
    ResultTable* margins_ = new ResultTable;
    ResultTable* best_ = new ResultTable;
    ResultTable* figures_ = new ResultTable;
    ResultTable* labels_ = new ResultTable;
};

} // namespace tightrope::ui
