#include "ui/pages/model/selection_inspector.h"

#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/rule_editor.h"
#include "ui/pages/model/state_list.h"

#include <tightrope/model/editing/rule_numbers.h>
#include <tightrope/model/editing/rule_words.h>

#include <QToolButton>

namespace tightrope::ui {

namespace {

QString countOf(const Selection& selection) {
    const QString variables = Tr::tr("%Ln variable(s)", "", std::ssize(selection.variables));
    const QString factors = Tr::tr("%Ln factor(s)", "", std::ssize(selection.factors));
    return Tr::tr("%1 selected")
        .arg(selection.factors.empty()     ? variables
             : selection.variables.empty() ? factors
                                           : Tr::tr("%1 and %2").arg(variables, factors));
}

} // namespace

SelectionInspector::SelectionInspector(ModelSession& session)
    : session_(session), states_(new StateList(session)), rule_(new RuleEditor(session)) {
    for (const TableUnit each : {TableUnit::Score, TableUnit::Cost, TableUnit::Probability}) {
        unit_->addItem(unitName(each));
    }
    unit_->setCurrentIndex(static_cast<int>(session.unit()));
    unit_->setToolTip(
        plainToolTip(Tr::tr("How tables are shown, typed and pasted. Scores add up and are "
                            "maximised. A cost is minus the score, and a probability is its "
                            "exponential, which need not sum to 1.")));
    name_->setAccessibleName(Tr::tr("Name"));
    title_->setWordWrap(true);
    noTable_->setAlignment(Qt::AlignTop);
    form_->setVerticalSpacing(4);
    form_->addRow(Tr::tr("Name"), name_);
    form_->addRow(Tr::tr("States"), makeStateRow());
    setLayout(inset(down({title_,
                          groupChoice_,
                          form_,
                          states_,
                          rule_,
                          rowOf({plainLabel(Tr::tr("Unit")), {unit_, 1}}),
                          {table_, 1},
                          {noTable_, 1}})));

    connect(groupChoice_, &QComboBox::activated, this, &SelectionInspector::showGroup);
    connect(name_, &QLineEdit::editingFinished, this, &SelectionInspector::rename);
    connect(stateCount_, &QSpinBox::valueChanged, this, [this](int states) {
        setStateCount(session_, session_.selection().variables, states);
        showGroup();
    });
    connect(unit_, &QComboBox::currentIndexChanged, this,
            [this](int index) { session_.setUnit(static_cast<TableUnit>(index)); });
    connect(table_, &ScoreTable::typed, this, &SelectionInspector::typeInto);
    connect(table_, &ScoreTable::pasted, this, &SelectionInspector::pasteTable);
    connect(&session_, &ModelSession::selectionChanged, this, &SelectionInspector::regroup);
    connect(&session_, &ModelSession::answerChanged, this, &SelectionInspector::showSheet);
    connect(&session_, &ModelSession::unitChanged, this, &SelectionInspector::showSheet);
}

QWidget* SelectionInspector::makeStateRow() {
    const auto button = [this](const QString& sign, const QString& name,
                               const std::function<void()>& run) {
        auto* made = new QToolButton;
        made->setText(sign);
        made->setAccessibleName(name);
        made->setObjectName(name);
        made->setToolTip(name);
        made->setEnabled(false);
        connect(made, &QToolButton::clicked, this, run);
        connect(states_, &QTableWidget::currentCellChanged, made,
                [made](int row) { made->setEnabled(row >= 0); });
        return made;
    };
    return rowOf({{stateCount_, 1},
                  button("↑", Tr::tr("Move the state up"), [this] { states_->moveState(-1); }),
                  button("↓", Tr::tr("Move the state down"), [this] { states_->moveState(1); }),
                  button("×", Tr::tr("Remove the state"), [this] { states_->removeState(); })});
}

void SelectionInspector::typeInto(const std::vector<int>& cells, const QString& text) {
    const TableGroup into = tablesToEdit();
    std::vector<int> entries(cells.size());
    std::ranges::transform(cells, entries.begin(),
                           [&](int cell) { return entryOfCell(cell, into, session_); });
    session_.editGraph(Tr::tr("Edit the table"), [&](FactorGraph& graph) {
        if (!into.isWide) {
            into.setEntries(graph, entries, parseScore(text.toStdString(), session_.unit()));
            return;
        }
        RuleNumbers numbers = numbersOfRule(graph, into.members[0]);
        for (const int entry : entries) {
            numbers.values.at(entry) = parseScore(
                text.toStdString(), numbers.areScores ? session_.unit() : TableUnit::Score);
        }
        setNumbersOfRule(graph, into.members[0], numbers.values);
    });
}

TableGroup SelectionInspector::group() const {
    return groups_.empty() ? TableGroup() : groups_[groupChoice_->currentIndex()];
}

TableGroup SelectionInspector::tables() const {
    TableGroup shown = group();
    const GraphScene& scene = *session_.scene();
    if (shown.ofVariables && shown.members.size() == 1 && scene.isDirected() &&
        session_.isLaidOut()) {
        for (int factor = 0; factor < scene.graph().factorCount(); ++factor) {
            if (scene.ownerOf(factor) == shown.members[0] &&
                scene.graph().scope(factor).size() > 1) {
                return TableGroup::within(scene.graph(), {{}, {factor}}).at(0);
            }
        }
    }
    return shown;
}

TableGroup SelectionInspector::tablesToEdit() {
    TableGroup shown = tables();
    if (shown.ofVariables != group().ofVariables) {
        // Between edits its rows may not sum to 1, and it is then no longer the variable's.
        session_.select({{}, shown.members});
    }
    return shown;
}

void SelectionInspector::pasteTable(const QString& text) {
    const TableGroup into = tablesToEdit();
    const auto paste = [&](FactorGraph& graph) {
        if (into.isWide) {
            const RuleNumbers numbers = numbersOfRule(graph, into.members[0]);
            setNumbersOfRule(graph, into.members[0],
                             parseScores(text.toStdString(),
                                         numbers.areScores ? session_.unit() : TableUnit::Score,
                                         static_cast<int>(numbers.values.size())));
        } else {
            const int size = into.entries();
            const std::vector<double> cells = parseScores(text.toStdString(), session_.unit(), size,
                                                          static_cast<int>(into.members.size()));
            std::vector<double> scores(cells.size());
            for (int at = 0; at < std::ssize(cells); ++at) {
                scores[at - at % size + entryOfCell(at % size, into, session_)] = cells[at];
            }
            into.setTables(graph, scores);
        }
    };
    if (into.members.empty() || table_->isHidden()) {
        session_.workspace().showStatus(
            Tr::tr("Select variables or factors to paste a table into."));
    } else if (session_.editGraph(Tr::tr("Paste"), paste)) {
        session_.workspace().showStatus(
            Tr::tr("Pasted into %1, as %2.")
                .arg(titleOf(into), unitName(session_.unit()).toLower()));
    }
}

void SelectionInspector::regroup() {
    const TableGroup before = group();
    groups_ = TableGroup::within(session_.graph(), session_.selection());
    groupChoice_->clear();
    for (const TableGroup& each : groups_) {
        groupChoice_->addItem(titleOf(each));
        if (each.ofVariables == before.ofVariables && each.members == before.members) {
            groupChoice_->setCurrentIndex(groupChoice_->count() - 1);
        }
    }
    showGroup();
}

void SelectionInspector::showGroup() {
    if (groups_.empty()) {
        table_->setSheet({}); // Its headings would hold the inspector wide.
        return;
    }
    const TableGroup shown = group();
    const FactorGraph& graph = session_.graph();
    const int first = shown.members[0];
    const bool single = shown.members.size() == 1;
    title_->setText(groups_.size() > 1  ? countOf(session_.selection())
                    : !single           ? titleOf(shown)
                    : shown.ofVariables ? Tr::tr("Variable")
                    : graph.scope(first).empty()
                        ? Tr::tr("Constant factor")
                        : Tr::tr("Over %1").arg(toQt(namesInBrief(graph, graph.scope(first)))));
    name_->setText(shown.ofVariables                      ? toQt(graph.variableName(first))
                   : single && graph.hasFactorName(first) ? toQt(graph.factorName(first))
                                                          : QString());
    name_->setPlaceholderText(shown.ofVariables || !single ? QString()
                                                           : toQt(factorTitle(graph, first)));
    groupChoice_->setVisible(groups_.size() > 1);
    form_->setRowVisible(name_, single || !shown.ofVariables);
    form_->setRowVisible(stateCount_->parentWidget(), shown.ofVariables);
    states_->setVisible(shown.ofVariables);
    rule_->setVisible(!shown.ofVariables);
    if (!shown.ofVariables) {
        rule_->showRule();
    }
    if (shown.ofVariables) {
        const QSignalBlocker quiet(stateCount_);
        stateCount_->setValue(shown.shape[0]);
        states_->setVariables(shown.members);
    }
    showSheet();
}

void SelectionInspector::showSheet() {
    if (groups_.empty()) {
        return;
    }
    ScoreSheet sheet = sheetOf(tables(), session_);
    const bool isEmpty = sheet.scores.empty();
    const auto rule = isEmpty ? ruleOf(session_.graph(), group().members[0]) : std::nullopt;
    const FactorPreset* preset = rule ? presetNamed(rule->preset) : nullptr;
    noTable_->setText(preset != nullptr ? toQt(preset->description)
                      : group().members.size() > 1
                          ? Tr::tr("Select one factor to edit its numbers.")
                          : Tr::tr("It lists too many numbers to edit here."));
    noTable_->setVisible(isEmpty);
    table_->setHidden(isEmpty);
    unit_->parentWidget()->setVisible(!isEmpty && !sheet.isWhole);
    table_->setSheet(std::move(sheet));
}

void SelectionInspector::rename() {
    const TableGroup shown = group();
    if (!name_->isModified() || shown.members.empty()) {
        return;
    }
    name_->setModified(false);
    const std::string name = name_->text().trimmed().toStdString();
    session_.editGraph(Tr::tr("Rename"), [&](FactorGraph& graph) {
        if (shown.ofVariables) {
            renameVariable(graph, shown.members[0], name);
            return;
        }
        for (const int factor : session_.selection().factors) {
            graph.setFactorName(factor, name);
        }
    });
    showGroup();
}

} // namespace tightrope::ui
