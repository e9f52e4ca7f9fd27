#pragma once

#include "tests/ui/driver.h"
#include "ui/views/tables/result_table.h"

#include <tightrope/model/editing/rules.h>

#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

namespace tightrope::test {

/// Someone who puts questions to a model.
class Asker : public Workbench {
public:
    void open(FactorGraph graph) {
        const int count = graph.variableCount();
        window.addModel({.name = "model",
                         .graph = std::make_shared<FactorGraph>(std::move(graph)),
                         .positions = std::make_shared<Layout>(circleLayout(count))});
        verdict();
    }
    void panel(const QString& title) { chooseTab(window, "Panels", title); }
    void undo() { window.session().document.undoStack().undo(); }
    QString label(const QString& name) { return page().findChild<QLabel*>(name)->text(); }
    const ui::Shading& shading() { return canvas().picture().shading; }

    void observe(const QString& observation) {
        auto& line = named<QLineEdit>("Observation to add");
        line.setText(observation);
        QTest::keyClick(&line, Qt::Key_Return);
        QCoreApplication::processEvents();
    }
    void saveScenario(const QString& name) {
        press("Save new");
        auto& editor = shown<QLineEdit>(named<QListWidget>("Scenarios"));
        editor.setText(name);
        QTest::keyClick(&editor, Qt::Key_Return);
        QCoreApplication::processEvents();
    }

    QStringList lines(const QString& list) {
        QStringList texts;
        const auto& found = named<QListWidget>(list);
        for (int row = 0; row < found.count(); ++row) {
            texts << found.item(row)->text();
        }
        return texts;
    }
    /// Each with "|" between its cells.
    QStringList rows(const QString& table) {
        QStringList texts;
        for (const auto& row : named<ui::ResultTable>(table).results().rows) {
            QStringList cells;
            std::ranges::transform(row, std::back_inserter(cells), &ui::Cell::text);
            texts << cells.join('|');
        }
        return texts;
    }
};

/// Three exams on different days, which all want Monday. The best score is 9: Mon, Tue, Wed.
inline FactorGraph keenExams() {
    FactorGraph graph;
    for (const char* exam : {"Algebra", "Botany", "<b>Chemistry"}) {
        graph.setStateNames(graph.addVariable(3, exam), {"Mon", "Tue", "Wed"});
    }
    graph.addFactor({0}, {6, 1, 0});
    graph.addFactor({1}, {4, 3, 0});
    graph.addFactor({2}, {2, 0.5, 0});
    addRule(graph, std::vector{0, 1, 2}, {"All different", hardCost});
    graph.setFactorName(3, "one hall");
    return graph;
}

/// A Bayesian network: the lawn is wet just if it rains or the sprinkler is on.
inline FactorGraph wetLawn() {
    FactorGraph graph;
    for (const char* name : {"rain", "sprinkler", "wet", "slugs"}) {
        graph.setStateNames(graph.addVariable(2, name), {"yes", "no"});
    }
    graph.addFactor({0}, {std::log(0.2), std::log(0.8)});
    graph.addFactor({1}, {std::log(0.4), std::log(0.6)});
    graph.addFactor({0, 1, 2}, {0, forbidden, 0, forbidden, 0, forbidden, forbidden, 0});
    graph.addFactor({2, 3}, {std::log(0.9), std::log(0.1), std::log(0.1), std::log(0.9)});
    return graph;
}

} // namespace tightrope::test
