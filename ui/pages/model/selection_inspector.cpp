#include "ui/pages/model/selection_inspector.h"

#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/state_list.h"

#include <tightrope/model/editing/presets.h>

namespace tightrope::ui {

SelectionInspector::SelectionInspector(ModelSession& session)
    : session_(session), states_(new StateList(session)) {
    QComboBox* unit = choiceBox(Tr::tr("Unit"));
    for (const TableUnit each : {TableUnit::Score, TableUnit::Cost, TableUnit::Probability}) {
        unit->addItem(unitName(each));
    }
    unit->setCurrentIndex(static_cast<int>(session.unit()));
    unit->setToolTip(
        plainToolTip(Tr::tr("How tables are shown, typed and pasted. Scores add up and are "
                            "maximised. A cost is minus the score, and a probability is its "
                            "exponential, which need not sum to 1.")));
    name_->setAccessibleName(Tr::tr("Name"));
    presetRow_ = makePresetRow();
    form_->addRow(title_);
    form_->addRow(groupChoice_);
    form_->addRow(Tr::tr("Name"), name_);
    form_->addRow(Tr::tr("States"), stateCount_);
    form_->addRow(states_);
    form_->addRow(Tr::tr("Fill with"), preset_);
    form_->addRow(Tr::tr("In state"), countedState_);
    form_->addRow(presetRow_);
    form_->addRow(Tr::tr("Unit"), unit);
    rule_->setObjectName("rule");
    setLayout(inset(down({form_, rule_, {table_, 1}})));

    connect(groupChoice_, &QComboBox::activated, this, &SelectionInspector::showGroup);
    connect(name_, &QLineEdit::editingFinished, this, &SelectionInspector::rename);
    connect(stateCount_, &QSpinBox::valueChanged, this, [this](int states) {
        setStateCount(session_, group().members, states);
        showGroup();
    });
    connect(unit, &QComboBox::currentIndexChanged, this,
            [this](int index) { session_.setUnit(static_cast<TableUnit>(index)); });
    connect(table_, &ScoreTable::typed, this,
            [this](const std::vector<int>& entries, const QString& text) {
                session_.editGraph(Tr::tr("Edit the table"), [&](FactorGraph& graph) {
                    group().setEntries(graph, entries,
                                       parseScore(text.toStdString(), session_.unit()));
                });
            });
    connect(table_, &ScoreTable::pasted, this, &SelectionInspector::pasteTable);
    connect(&session_, &ModelSession::selectionChanged, this, &SelectionInspector::regroup);
    connect(&session_, &ModelSession::answerChanged, this, &SelectionInspector::showSheet);
    connect(&session_, &ModelSession::unitChanged, this, &SelectionInspector::showSheet);
}

QWidget* SelectionInspector::makePresetRow() {
    for (const FactorPreset& preset : factorPresets()) {
        addChoice(*preset_, toQt(preset.name), toQt(preset.description));
    }
    QDoubleSpinBox* strength = decimalBox(Tr::tr("Strength"), -1000, 1000, 1);
    strength->setPrefix("× ");
    auto* hard = new QCheckBox(Tr::tr("Hard"));
    hard->setToolTip(Tr::tr("Forbid whatever breaks the rule"));
    connect(hard, &QCheckBox::toggled, strength, &QWidget::setDisabled);
    connect(preset_, &QComboBox::currentIndexChanged, hard, [this, hard](int index) {
        hard->setChecked(factorPresets()[index].isConstraint);
        form_->setRowVisible(countedState_, factorPresets()[index].countsVariables);
    });
    QPushButton* fill = pushButton(
        Tr::tr("Fill"), Tr::tr("Replace the table with the preset"), this, [this, strength, hard] {
            RuleChoice rule{std::string(factorPresets()[preset_->currentIndex()].name),
                            hard->isChecked() ? -forbidden : strength->value()};
            if (const QVariant state = countedState_->currentData(); state.isValid()) {
                rule.state = state.toString().toStdString();
            }
            session_.editGraph(Tr::tr("Fill with %1").arg(toQt(rule.preset)),
                               [&](FactorGraph& graph) {
                                   for (const int factor : group().members) {
                                       applyRule(graph, factor, rule);
                                   }
                               });
        });
    return rowOf({strength, hard, fill});
}

TableGroup SelectionInspector::group() const {
    return groups_.empty() ? TableGroup() : groups_[groupChoice_->currentIndex()];
}

void SelectionInspector::pasteTable(const QString& text) {
    const TableGroup into = group();
    const auto paste = [&](FactorGraph& graph) {
        into.setTables(graph, parseScores(text.toStdString(), session_.unit(), into.entries(),
                                          static_cast<int>(into.members.size())));
    };
    if (into.members.empty()) {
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
        return;
    }
    const TableGroup shown = group();
    const FactorGraph& graph = session_.graph();
    const int first = shown.members[0];
    const bool single = shown.members.size() == 1;
    QStringList scope;
    for (const int variable : shown.ofVariables ? std::span<const int>() : graph.scope(first)) {
        scope << toQt(graph.variableName(variable));
    }
    title_->setText(!single             ? titleOf(shown)
                    : shown.ofVariables ? Tr::tr("Variable")
                    : scope.isEmpty()   ? Tr::tr("Constant factor")
                                        : Tr::tr("Factor over %1").arg(scope.join(", ")));
    name_->setText(toQt(shown.ofVariables ? graph.variableName(first) : graph.factorName(first)));
    form_->setRowVisible(title_, groups_.size() == 1);
    form_->setRowVisible(groupChoice_, groups_.size() > 1);
    form_->setRowVisible(name_, single);
    form_->setRowVisible(stateCount_, shown.ofVariables);
    form_->setRowVisible(states_, shown.ofVariables);
    form_->setRowVisible(preset_, shown.shape.size() > 1);
    form_->setRowVisible(presetRow_, shown.shape.size() > 1);
    form_->setRowVisible(countedState_,
                         shown.shape.size() > 1 &&
                             factorPresets()[preset_->currentIndex()].countsVariables);
    rule_->setVisible(single && shown.shape.size() > 1);
    if (shown.shape.size() > 1) {
        showRule(first);
    }
    if (shown.ofVariables) {
        const QSignalBlocker quiet(stateCount_);
        stateCount_->setValue(shown.shape[0]);
        states_->setVariables(shown.members);
    }
    showSheet();
}

void SelectionInspector::showRule(int factor) {
    const FactorGraph& graph = session_.graph();
    const std::optional<RuleChoice> rule = ruleOf(graph, factor);
    const QString chosen = rule && rule->state ? toQt(*rule->state) : countedState_->currentText();
    countedState_->clear();
    for (const std::string& state : sharedStateNames(graph, graph.scope(factor))) {
        countedState_->addItem(toQt(state), QString::fromStdString(state));
    }
    countedState_->addItem(Tr::tr("any but the first"));
    countedState_->setCurrentIndex(countedState_->count() - 1);
    countedState_->setCurrentText(chosen);
    if (!rule) {
        rule_->setText(Tr::tr("A plain table, without a rule."));
        return;
    }
    rule_->setText(Tr::tr("Rule: %1%2%3")
                       .arg(toQt(rule->preset),
                            rule->state ? Tr::tr(" in state %1").arg(toQt(*rule->state)) : "",
                            std::isinf(rule->strength) ? Tr::tr(", hard.")
                                                       : QString(", × %1.").arg(rule->strength)));
}

void SelectionInspector::showSheet() {
    if (!groups_.empty()) {
        table_->setSheet(sheetOf(group(), session_));
    }
}

void SelectionInspector::rename() {
    const TableGroup shown = group();
    if (!name_->isModified() || shown.members.size() != 1) {
        return;
    }
    name_->setModified(false);
    const std::string name = name_->text().trimmed().toStdString();
    session_.editGraph(Tr::tr("Rename"), [&](FactorGraph& graph) {
        shown.ofVariables ? renameVariable(graph, shown.members[0], name)
                          : graph.setFactorName(shown.members[0], name);
    });
    showGroup();
}

} // namespace tightrope::ui
