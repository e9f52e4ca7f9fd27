#include "ui/pages/model/rule_editor.h"

#include "ui/pages/model/model_edits.h"
#include "ui/pages/model/scope_dialog.h"

#include <tightrope/core/error.h>
#include <tightrope/core/words.h>

#include <cmath>

namespace tightrope::ui {

namespace {

/// Nothing if the text has not been touched since it was last shown.
std::optional<std::string> takeTyped(QLineEdit& field) {
    const bool typed = field.isModified();
    field.setModified(false);
    return typed ? std::optional(field.text().trimmed().toStdString()) : std::nullopt;
}

RuleChoice withKind(const FactorGraph& graph, int factor, const FactorPreset& preset) {
    RuleChoice choice = usualChoice(preset);
    const std::optional<RuleChoice> before = ruleOf(graph, factor);
    const FactorPreset* was = before ? presetNamed(before->preset) : nullptr;
    if (was != nullptr && was->hasRange && preset.hasRange) {
        choice = *before;
        choice.preset = preset.name;
    } else if (was != nullptr && was->isConstraint == preset.isConstraint) {
        choice.strength = before->strength;
    }
    const std::vector<std::string> states = sharedStateNames(graph, graph.scope(factor));
    choice.state = !preset.countsVariables || states.empty() ? std::nullopt
                   : before && before->state                 ? before->state
                                             : std::optional(states[states.size() == 2 ? 1 : 0]);
    return choice;
}

void makePlainTable(FactorGraph& graph, int factor) {
    constexpr double mostEntries = 100'000;
    if (entriesOver(graph, graph.scope(factor)) > mostEntries && graph.isWide(factor)) {
        throw Error(Tr::tr("as a table, it would have more than %L1 entries")
                        .arg(mostEntries)
                        .toStdString());
    }
    graph.setScores(factor, graph.expandedScores(factor));
}

} // namespace

RuleEditor::RuleEditor(ModelSession& session) : session_(session) {
    least_->setAccessibleName(Tr::tr("At least"));
    most_->setAccessibleName(Tr::tr("At most"));
    least_->setPlaceholderText(Tr::tr("any"));
    most_->setPlaceholderText(Tr::tr("any"));
    strength_->setAccessibleName(Tr::tr("Strength"));
    strength_->setToolTip(
        plainToolTip(Tr::tr("How much better it scores to keep the rule than to break it.")));
    hard_->setToolTip(Tr::tr("Forbid whatever breaks the rule"));
    on_->setToolTip(plainToolTip(
        Tr::tr("A factor that is switched off stays in the model, but counts for nothing.")));
    growth_->addItems({Tr::tr("once"), Tr::tr("for each unit out of range"),
                       Tr::tr("for the square of those units")});
    variables_ =
        pushButton(Tr::tr("Variables…"), Tr::tr("Choose the variables that it is over."), this,
                   [this] { askForScope(session_, session_.selection().factors[0]); });
    form_->setContentsMargins({});
    form_->setVerticalSpacing(4);
    form_->addRow(Tr::tr("Rule"), kind_);
    form_->addRow(Tr::tr("In state"), state_);
    form_->addRow(Tr::tr("From"), rowOf({least_, plainLabel(Tr::tr("to")), most_}));
    form_->addRow(Tr::tr("Strength"), rowOf({strength_, hard_}));
    form_->addRow(Tr::tr("Charged"), growth_);
    form_->addRow(across({on_, Gap{}, variables_}));
    setLayout(form_);
    connectFields();
}

void RuleEditor::connectFields() {
    connect(kind_, &QComboBox::activated, this, &RuleEditor::chooseKind);
    connect(state_, &QComboBox::activated, this, [this] {
        const QVariant state = state_->currentData();
        change(Tr::tr("Change the rule's state"), [&](RuleChoice& rule) {
            rule.state =
                state.isValid() ? std::optional(state.toString().toStdString()) : std::nullopt;
        });
    });
    connect(least_, &QLineEdit::editingFinished, this,
            [this] { changeBound(least_, &RuleChoice::least, -SumRule::unbounded); });
    connect(most_, &QLineEdit::editingFinished, this,
            [this] { changeBound(most_, &RuleChoice::most, SumRule::unbounded); });
    connect(hard_, &QCheckBox::clicked, this, [this](bool hard) {
        change(hard ? Tr::tr("Make the rule hard") : Tr::tr("Make the rule soft"),
               [hard](RuleChoice& rule) {
                   rule.strength = hard ? hardCost : std::isinf(rule.strength) ? 1 : rule.strength;
               });
    });
    connect(strength_, &QLineEdit::editingFinished, this, [this] {
        if (const auto typed = takeTyped(*strength_)) {
            change(Tr::tr("Change the strength"), [&](RuleChoice& rule) {
                rule.strength = parseScore(*typed, TableUnit::Score);
                rule.strength = rule.strength == forbidden ? hardCost : rule.strength;
            });
        }
    });
    connect(growth_, &QComboBox::activated, this, [this](int index) {
        change(Tr::tr("Change the charge"),
               [index](RuleChoice& rule) { rule.growth = static_cast<SumRule::Growth>(index); });
    });
    connect(on_, &QCheckBox::clicked, this,
            [this] { toggleSwitchedOff(session_, session_.selection().factors); });
}

void RuleEditor::showRule() {
    constexpr std::size_t mostCompared = 1000;
    const FactorGraph& graph = session_.graph();
    const std::vector<int>& factors = session_.selection().factors;
    const std::optional<RuleChoice> rule = ruleOf(graph, factors.at(0));
    std::vector<RuleChoice> rules;
    for (const int factor : std::span(factors).first(std::min(factors.size(), mostCompared))) {
        rules.push_back(ruleOf(graph, factor).value_or(RuleChoice()));
    }
    const auto alike = [&rules](auto field) {
        return std::ranges::count(rules, rules[0].*field, field) == std::ssize(rules);
    };
    const RuleChoice& first = rules[0];
    const FactorPreset* preset = alike(&RuleChoice::preset) ? presetNamed(first.preset) : nullptr;
    const bool hasRange = preset != nullptr && preset->hasRange;
    const bool isHard = std::isinf(first.strength) && alike(&RuleChoice::strength);
    showKinds(rule, alike(&RuleChoice::preset));
    form_->setRowVisible(kind_, rule || graph.scope(factors[0]).size() > 1);
    form_->setRowVisible(state_, preset != nullptr && preset->countsVariables);
    form_->setRowVisible(least_->parentWidget(), hasRange);
    form_->setRowVisible(strength_->parentWidget(), rule && hasStrength(*rule));
    form_->setRowVisible(growth_, hasRange && !isHard);
    if (preset != nullptr && preset->countsVariables) {
        showStates(first);
        state_->setCurrentIndex(alike(&RuleChoice::state) ? state_->currentIndex() : -1);
    }
    for (const auto& [field, bound] :
         {std::pair(least_, &RuleChoice::least), std::pair(most_, &RuleChoice::most)}) {
        field->setText(!alike(bound) || std::abs(first.*bound) == SumRule::unbounded
                           ? QString()
                           : QString::number(first.*bound));
        field->setPlaceholderText(alike(bound) ? Tr::tr("any") : Tr::tr("mixed"));
    }
    hard_->setChecked(isHard);
    strength_->setEnabled(!isHard);
    strength_->setText(isHard || !alike(&RuleChoice::strength)
                           ? QString()
                           : QString::number(first.strength, 'g', 12));
    strength_->setPlaceholderText(isHard ? "∞" : Tr::tr("mixed"));
    growth_->setCurrentIndex(alike(&RuleChoice::growth) ? static_cast<int>(first.growth) : -1);
    on_->setChecked(
        !std::ranges::all_of(factors, [&](int each) { return graph.isSwitchedOff(each); }));
    variables_->setEnabled(factors.size() == 1);
}

void RuleEditor::showKinds(const std::optional<RuleChoice>& rule, bool alike) {
    kind_->clear();
    addChoice(*kind_, Tr::tr("Plain table"),
              Tr::tr("Scores that follow no rule. A new state scores 0 in it."));
    for (const FactorPreset& preset : factorPresets()) {
        addChoice(*kind_, toQt(preset.name), toQt(preset.description));
    }
    if (rule && presetNamed(rule->preset) == nullptr) {
        kind_->addItem(toQt(rule->preset));
    }
    kind_->setPlaceholderText(Tr::tr("mixed"));
    kind_->setMaxVisibleItems(kind_->count());
    kind_->setCurrentIndex(!alike ? -1 : rule ? kind_->findText(toQt(rule->preset)) : 0);
}

void RuleEditor::showStates(const RuleChoice& rule) {
    const FactorGraph& graph = session_.graph();
    state_->clear();
    for (const std::string& state :
         sharedStateNames(graph, graph.scope(session_.selection().factors[0]))) {
        state_->addItem(toQt(state), QString::fromStdString(state));
    }
    state_->addItem(Tr::tr("any but the first"));
    state_->setCurrentIndex(rule.state ? state_->findData(QString::fromStdString(*rule.state))
                                       : state_->count() - 1);
}

void RuleEditor::chooseKind() {
    const int index = kind_->currentIndex();
    if (index > std::ssize(factorPresets())) {
        return;
    }
    editFactors(session_, Tr::tr("Change the rule"), [&](FactorGraph& graph) {
        for (const int factor : session_.selection().factors) {
            if (index == 0) {
                makePlainTable(graph, factor);
            } else if (graph.scope(factor).size() > 1) {
                session_.setLastRule(withKind(graph, factor, factorPresets()[index - 1]));
                applyRule(graph, factor, session_.lastRule());
            }
        }
    });
    showRule();
}

void RuleEditor::change(const QString& text, const std::function<void(RuleChoice&)>& alter) {
    if (session_.selection().factors.empty()) {
        return;
    }
    editFactors(session_, text, [&](FactorGraph& graph) {
        for (const int factor : session_.selection().factors) {
            if (std::optional<RuleChoice> rule = ruleOf(graph, factor);
                rule && hasStrength(*rule)) {
                alter(*rule);
                applyRule(graph, factor, *rule);
                if (presetNamed(rule->preset) != nullptr) {
                    session_.setLastRule(*rule);
                }
            }
        }
    });
    showRule(); // Takes back whatever was refused.
}

void RuleEditor::changeBound(QLineEdit* field, std::int64_t RuleChoice::* bound,
                             std::int64_t none) {
    if (const auto typed = takeTyped(*field)) {
        change(Tr::tr("Change the bound"), [&](RuleChoice& rule) {
            const std::optional<std::int64_t> value = typed->empty() ? none : parseInteger(*typed);
            if (!value) {
                throw Error(Tr::tr("a bound is a whole number, or is left empty").toStdString());
            }
            rule.*bound = *value;
            // The other end makes way, so that either may be typed first.
            (none > 0 ? rule.least : rule.most) =
                none > 0 ? std::min(rule.least, *value) : std::max(rule.most, *value);
        });
    }
}

} // namespace tightrope::ui
