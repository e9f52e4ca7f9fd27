#include "ui/pages/model/model_edits.h"

#include "ui/support/labels.h"

#include <tightrope/experiment/project/model_edits.h>
#include <tightrope/experiment/project/scenarios.h>
#include <tightrope/model/editing/rule_words.h>
#include <tightrope/model/editing/state_edits.h>

#include <QApplication>
#include <QClipboard>
#include <QMessageBox>
#include <QMimeData>

#include <algorithm>
#include <numeric>

namespace tightrope::ui {
namespace {

/// Other programs see only its text: the names of the variables.
class CopiedPart : public QMimeData {
public:
    PlacedPart part;
};

PlacedPart placedSelection(const ModelSession& session) {
    return copyPart({.graph = session.model().graph, .positions = session.scene()->layout()},
                    session.selection());
}

/// Puts the part to the right of everything else.
void insertPart(ModelSession& session, const QString& text, const PlacedPart& part) {
    const GraphScene& scene = *session.scene();
    double left = scene.bounds().right() + 1;
    if (scene.lattice().isEmpty() && scene.matrix() == nullptr) {
        // The margin also holds the number that a copy's name gains.
        constexpr double margin = 2.5;
        for (const NodeShape& shape : nodeShapes(part.graph)) {
            left = std::max(left, scene.extent().right() +
                                      scene.em() * (shape.largestCard().width() / 2 + margin));
        }
    }
    Selection added;
    session.edit(text, [&](ProjectModel& model) { added = appendPart(model, part, left); });
    session.select(added);
}

void editOnTrial(ModelSession& session, const QString& text,
                 const std::function<void(FactorGraph&)>& change) {
    session.edit(text, [&](ProjectModel& model) { tryOut(model, change); });
}

void confirmTableSize(ModelSession& session, double entries, const std::function<void()>& proceed) {
    constexpr double mostWithoutAsking = 100'000;
    if (entries <= mostWithoutAsking) {
        proceed();
        return;
    }
    auto* box = new QMessageBox(
        QMessageBox::Warning, Tr::tr("A very large table"),
        Tr::tr("This needs about %1 table entries (%2 MB), and solving will be slow. Go on?")
            .arg(entries, 0, 'g', 3)
            .arg(entries * sizeof(double) / 1e6, 0, 'f', 0),
        QMessageBox::Yes | QMessageBox::Cancel, session.workspace().widget());
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(box, &QMessageBox::finished, &session, [proceed](int answer) {
        if (answer == QMessageBox::Yes) {
            proceed();
        }
    });
    box->open();
}

} // namespace

bool editFactors(ModelSession& session, const QString& text,
                 const std::function<void(FactorGraph&)>& change) {
    const auto clusters = std::ssize(session.model().clusters);
    const bool changed = session.edit(text, [&](ProjectModel& model) {
        FactorGraph graph = *model.graph;
        change(graph);
        takeFactors(model, std::move(graph));
    });
    if (const auto lost = clusters - std::ssize(session.model().clusters); lost > 0) {
        session.workspace().showStatus(
            Tr::tr("That also took %Ln cycle(s) out of the tightening.", "", lost));
    }
    return changed;
}

void addVariableAt(ModelSession& session, Point at) {
    Selection added;
    session.edit(Tr::tr("Add a variable"),
                 [&](ProjectModel& model) { added.variables = {appendVariable(model, at)}; });
    session.select(added);
}

void addFactor(ModelSession& session, const std::vector<int>& scope,
               const std::optional<RuleChoice>& rule) {
    // A rule over many variables is held without its table.
    const double entries = rule && scope.size() > 2 ? 0 : entriesOver(session.graph(), scope);
    confirmTableSize(session, entries, [&session, scope, rule] {
        if (session.editGraph(Tr::tr("Add %1").arg(rule ? toQt(rule->preset) : Tr::tr("a table")),
                              [&](FactorGraph& graph) {
                                  rule ? addRule(graph, scope, *rule)
                                       : graph.addFactor(
                                             scope, std::vector<double>(graph.tableSize(scope)));
                              })) {
            session.setLastRule(rule.value_or(session.lastRule()));
            session.select({{}, {session.graph().factorCount() - 1}});
        }
    });
}

void joinVariables(ModelSession& session, int first, int second) {
    const std::vector<int> pair{first, second};
    for (int factor = 0; factor < session.graph().factorCount(); ++factor) {
        if (std::ranges::is_permutation(session.graph().scope(factor), pair)) {
            session.select({{}, {factor}});
            session.workspace().showStatus(Tr::tr("These two are joined already."));
            return;
        }
    }
    addFactor(session, pair, session.lastRule());
}

void setStateCount(ModelSession& session, const std::vector<int>& variables, int states) {
    const TableGrowth growth = growthWithStateCount(session.graph(), variables, states);
    confirmTableSize(session, growth.entries, [&session, variables, states, growth] {
        const bool changed = session.edit(Tr::tr("Change the states"), [&](ProjectModel& model) {
            std::vector<int> former(states);
            std::iota(former.begin(), former.end(), 0);
            changeStates(model, variables, former);
        });
        if (changed && !growth.paddedFactors.empty()) {
            const QString warning =
                Tr::tr(
                    "The new states count for nothing in %Ln factor(s) with numbers of their own, "
                    "starting with %1. "
                    "Whatever such a factor requires does not apply to them until you fill it in.",
                    "", std::ssize(growth.paddedFactors))
                    .arg(toQt(factorTitle(session.graph(), growth.paddedFactors[0])));
            session.workspace().reportWarnings({warning.toStdString()});
        }
    });
}

void rearrangeStates(ModelSession& session, const QString& text, std::span<const int> variables,
                     std::span<const int> formerStates) {
    session.edit(text, [&](ProjectModel& model) { changeStates(model, variables, formerStates); });
}

void setPositions(ModelSession& session, const QString& text, Layout layout) {
    session.edit(text, [&](ProjectModel& model) {
        model.positions = std::make_shared<const Layout>(std::move(layout));
    });
}

void toggleClamps(ModelSession& session, std::span<const int> variables, int state) {
    const FactorGraph& before = session.graph();
    if (std::ranges::any_of(variables, [&](int each) { return state < before.states(each); })) {
        editOnTrial(session,
                    allClampedTo(before, variables, state) ? Tr::tr("Free") : Tr::tr("Clamp"),
                    [&](FactorGraph& graph) { tightrope::toggleClamps(graph, variables, state); });
    }
}

void toggleForbidden(ModelSession& session, std::span<const int> variables, int state) {
    const bool allowing = std::ranges::none_of(
        variables, [&](int variable) { return session.graph().isAllowed(variable, state); });
    editOnTrial(session, allowing ? Tr::tr("Allow") : Tr::tr("Forbid"), [&](FactorGraph& graph) {
        for (const int variable : variables) {
            graph.setAllowed(variable, state, allowing);
        }
    });
}

void removeScoreToBeat(ModelSession& session) {
    session.editGraph(Tr::tr("Remove the score to beat"),
                      [](FactorGraph& graph) { graph.setScoreToBeat({}); });
    const QString warning = Tr::tr("Table entries that could never beat that score were forbidden "
                                   "when the file was read, and they stay forbidden.");
    session.workspace().reportWarnings({warning.toStdString()});
}

void removeTightening(ModelSession& session) {
    if (!session.model().clusters.empty()) {
        session.edit(Tr::tr("Remove the tightening"),
                     [](ProjectModel& model) { model.clusters.clear(); });
    }
}

void toggleSwitchedOff(ModelSession& session, const std::vector<int>& factors) {
    const bool off = !std::ranges::all_of(
        factors, [&](int each) { return session.graph().isSwitchedOff(each); });
    if (!factors.empty()) {
        editFactors(session, off ? Tr::tr("Switch off") : Tr::tr("Switch on"),
                    [&](FactorGraph& graph) {
                        for (const int factor : factors) {
                            graph.setSwitchedOff(factor, off);
                        }
                    });
    }
}

void deleteSelection(ModelSession& session) {
    if (!session.selection().empty()) {
        session.edit(Tr::tr("Delete"),
                     [&](ProjectModel& model) { removePart(model, session.selection()); });
    }
}

void copySelection(const ModelSession& session) {
    if (session.selection().empty() || !session.isLaidOut()) {
        return;
    }
    auto* copied = new CopiedPart;
    copied->part = placedSelection(session);
    QStringList names;
    for (int variable = 0; variable < copied->part.graph.variableCount(); ++variable) {
        names << QString::fromStdString(copied->part.graph.variableName(variable));
    }
    copied->setText(names.join('\n'));
    QApplication::clipboard()->setMimeData(copied);
}

bool pasteGraph(ModelSession& session) {
    const auto* copied = dynamic_cast<const CopiedPart*>(QApplication::clipboard()->mimeData());
    if (copied != nullptr) {
        insertPart(session, Tr::tr("Paste"), copied->part);
    }
    return copied != nullptr;
}

void nameVariables(ModelSession& session, const QString& text, const std::string& names) {
    std::vector<int> variables = session.selection().variables;
    if (variables.empty()) {
        variables.resize(session.graph().variableCount());
        std::iota(variables.begin(), variables.end(), 0);
    }
    session.editGraph(text, [&](FactorGraph& graph) { renameVariables(graph, variables, names); });
}

void duplicateSelection(ModelSession& session) {
    if (!session.selection().empty() && session.isLaidOut()) {
        insertPart(session, Tr::tr("Duplicate"), placedSelection(session));
    }
}

} // namespace tightrope::ui
