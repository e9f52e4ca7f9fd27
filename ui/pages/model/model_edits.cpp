#include "ui/pages/model/model_edits.h"

#include "ui/support/labels.h"

#include <tightrope/model/editing/presets.h>

#include <QApplication>
#include <QClipboard>
#include <QMessageBox>
#include <QMimeData>

#include <algorithm>

namespace tightrope::ui {
namespace {

struct PlacedPart {
    FactorGraph graph;
    Layout layout;
};

/// Other programs see only its text: the names of the variables.
class CopiedPart : public QMimeData {
public:
    PlacedPart part;
};

Layout layoutOfPart(const Layout& whole, const Subgraph& part) {
    Layout layout;
    for (const int variable : part.variables) {
        layout.push_back(whole[variable]);
    }
    return layout;
}

PlacedPart placedSelection(const ModelSession& session) {
    Subgraph part = selectedPart(session.graph(), session.selection());
    Layout layout = layoutOfPart(*session.scene()->layout(), part);
    return {std::move(part.graph), std::move(layout)};
}

/// Puts the part to the right of everything else.
void insertPart(ModelSession& session, const QString& text, const PlacedPart& part) {
    const double left = part.layout.empty() ? 0 : std::ranges::min(part.layout, {}, &Point::x).x;
    const double shift = session.scene()->bounds().right() + 1 - left;
    Selection added;
    session.edit(text, [&](ProjectModel& model) {
        FactorGraph graph = *model.graph;
        Layout layout = *model.positions;
        added = appendGraph(graph, part.graph);
        for (const Point& point : part.layout) {
            layout.push_back({point.x + shift, point.y});
        }
        model.graph = std::make_shared<const FactorGraph>(std::move(graph));
        model.positions = std::make_shared<const Layout>(std::move(layout));
        model.gridWidth = 0;
        model.truth.clear();
    });
    session.select(added);
}

void confirmTableSize(ModelSession& session, double entries, const std::function<void()>& proceed) {
    if (entries <= 100'000) {
        proceed();
        return;
    }
    auto* box = new QMessageBox(
        QMessageBox::Warning, "A very large table",
        QString("This needs about %1 table entries (%2 MB), and solving will be slow. Go on?")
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

void addVariableAt(ModelSession& session, Point at) {
    Selection added;
    session.edit("Add a variable", [&](ProjectModel& model) {
        FactorGraph graph = *model.graph;
        Layout layout = *model.positions;
        const int count = graph.variableCount();
        added.variables = {addFreshVariable(graph, count == 0 ? 2 : graph.states(count - 1))};
        layout.push_back(at);
        model.graph = std::make_shared<const FactorGraph>(std::move(graph));
        model.positions = std::make_shared<const Layout>(std::move(layout));
        model.gridWidth = 0;
        model.truth.clear();
    });
    session.select(added);
}

void addPresetFactor(ModelSession& session, const std::vector<int>& scope, std::string_view preset,
                     double strength) {
    double entries = 1;
    for (const int variable : scope) {
        entries *= session.graph().states(variable);
    }
    confirmTableSize(session, entries, [&session, scope, preset, strength] {
        if (session.editGraph("Add a factor", [&](FactorGraph& graph) {
                graph.addFactor(scope, presetTable(preset, graph, scope, strength));
            })) {
            session.select({{}, {session.graph().factorCount() - 1}});
        }
    });
}

void joinVariables(ModelSession& session, int first, int second) {
    const std::vector<int> pair{first, second};
    for (int factor = 0; factor < session.graph().factorCount(); ++factor) {
        if (std::ranges::is_permutation(session.graph().scope(factor), pair)) {
            session.select({{}, {factor}});
            session.workspace().showStatus("These two are joined already.");
            return;
        }
    }
    addPresetFactor(session, pair, "Agree", 1);
}

void setStateCount(ModelSession& session, const std::vector<int>& variables, int states) {
    const FactorGraph& graph = session.graph();
    double growth = 0;
    for (int factor = 0; factor < graph.factorCount(); ++factor) {
        double entries = 1;
        for (const int variable : graph.scope(factor)) {
            entries *=
                std::ranges::binary_search(variables, variable) ? states : graph.states(variable);
        }
        growth += entries - static_cast<double>(graph.scores(factor).size());
    }
    confirmTableSize(session, growth, [&session, variables, states] {
        session.edit("Change the states", [&](ProjectModel& model) {
            model.graph = std::make_shared<const FactorGraph>(
                withStateCount(*model.graph, variables, states));
            model.truth.clear();
        });
    });
}

void setPositions(ModelSession& session, const QString& text, Layout layout) {
    session.edit(text, [&](ProjectModel& model) {
        model.positions = std::make_shared<const Layout>(std::move(layout));
    });
}

void toggleClamps(ModelSession& session, std::span<const int> variables, int state) {
    std::vector<int> changing(variables.begin(), variables.end());
    const FactorGraph& before = session.graph();
    std::erase_if(changing, [&](int variable) { return state >= before.states(variable); });
    const auto isClamped = [&](int variable) { return before.clampedState(variable) == state; };
    const bool freeing = std::ranges::all_of(changing, isClamped);
    if (!freeing) {
        std::erase_if(changing, isClamped);
    }
    if (!changing.empty()) {
        session.editGraph(freeing ? "Free" : "Clamp", [&](FactorGraph& graph) {
            for (const int variable : changing) {
                toggleClamp(graph, variable, state);
            }
        });
    }
}

void toggleForbidden(ModelSession& session, std::span<const int> variables, int state) {
    const bool allowing = std::ranges::none_of(
        variables, [&](int variable) { return session.graph().isAllowed(variable, state); });
    session.editGraph(allowing ? "Allow" : "Forbid", [&](FactorGraph& graph) {
        for (const int variable : variables) {
            graph.setAllowed(variable, state, allowing);
        }
    });
}

void deleteSelection(ModelSession& session) {
    if (session.selection().empty()) {
        return;
    }
    session.edit("Delete", [&](ProjectModel& model) {
        Subgraph rest = remainingPart(*model.graph, session.selection());
        Assignment truth;
        for (const int variable : model.truth.empty() ? std::vector<int>() : rest.variables) {
            truth.push_back(model.truth[variable]);
        }
        model.truth = std::move(truth);
        model.gridWidth = session.selection().variables.empty() ? model.gridWidth : 0;
        model.clusters = clustersWithin(rest, model.clusters);
        model.positions = std::make_shared<const Layout>(layoutOfPart(*model.positions, rest));
        model.graph = std::make_shared<const FactorGraph>(std::move(rest.graph));
    });
}

void copySelection(const ModelSession& session) {
    if (session.selection().empty() || !session.isLaidOut()) {
        return;
    }
    auto* copied = new CopiedPart;
    copied->part = placedSelection(session);
    QStringList names;
    for (int variable = 0; variable < copied->part.graph.variableCount(); ++variable) {
        names << toQt(copied->part.graph.variableName(variable));
    }
    copied->setText(names.join('\n'));
    QApplication::clipboard()->setMimeData(copied);
}

bool pasteGraph(ModelSession& session) {
    const auto* copied = dynamic_cast<const CopiedPart*>(QApplication::clipboard()->mimeData());
    if (copied != nullptr) {
        insertPart(session, "Paste", copied->part);
    }
    return copied != nullptr;
}

void duplicateSelection(ModelSession& session) {
    if (!session.selection().empty() && session.isLaidOut()) {
        insertPart(session, "Duplicate", placedSelection(session));
    }
}

} // namespace tightrope::ui
