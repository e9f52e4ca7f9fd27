#pragma once

#include <tightrope/model/editing/table_text.h>

#include <QTableView>

namespace tightrope::ui {

/// What a ScoreTable shows. Entries run along the rows.
struct ScoreSheet {
    int columns = 1;
    std::vector<double> scores;    ///< NaN where the tables of a group disagree.
    std::vector<double> marginals; ///< One for each score, or none.
    TableUnit unit = TableUnit::Score;
    bool stale = false;
    QStringList columnTitles;
    std::function<QString(int row)> rowTitle;
};

/// A table of scores in some unit, each with its marginal beside it. It changes nothing itself.
/// What is typed goes to every selected cell, and copying and pasting suit spreadsheets.
class ScoreTable : public QTableView {
    Q_OBJECT
public:
    explicit ScoreTable(QWidget* parent = nullptr);

    /// A sheet of the same shape keeps the selection and any open editor.
    void setSheet(ScoreSheet sheet);

signals:
    void typed(const std::vector<int>& entries, const QString& text);
    void pasted(const QString& text);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Model;

    std::vector<int> selectedEntries(int including) const;
    void copy() const;

    Model* model_;
};

QString unitName(TableUnit unit);

} // namespace tightrope::ui
