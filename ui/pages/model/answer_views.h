#pragma once

#include "ui/pages/model/model_session.h"

#include <array>

namespace tightrope::ui {

class GraphEditor;
class GraphView;
class TrustSession;

/// The canvas of a model's page: one view of the answer, or all of them side by side with their
/// zoom and selection linked.
class AnswerViews : public QWidget {
    Q_OBJECT
public:
    enum class Mode { Relaxed, Rounded, Exact, Difference, All, Trust, Probability };

    AnswerViews(ModelSession& session, TrustSession& trust);

    Mode mode() const { return mode_; }
    void setMode(Mode mode);
    GraphEditor& mainView() const { return *views_[0]; }
    /// Moves the view to the first of a few selected things.
    void revealSelection();
    /// Nothing while the view shows the whole model.
    std::optional<Viewport> chosenViewport() const;
    /// Takes effect once the model is laid out.
    void chooseViewport(const Viewport& viewport);
    Exportable exportable() const;

signals:
    void menuRequested(QPoint globalPosition);

private:
    void connectView(GraphEditor* view);
    Shading shadingFor(Mode mode) const;
    void showScene();
    void showShading();
    void showSides();
    void markMoves(Shading& shading) const;

    ModelSession& session_;
    TrustSession& trust_;
    std::array<GraphEditor*, 4> views_{};
    std::array<GraphView*, 2> sides_{}; ///< For ModelSession::sideBySide(), which cannot be edited.
    std::optional<Viewport> awaitingLayout_;
    Mode mode_ = Mode::Relaxed;
};

} // namespace tightrope::ui
