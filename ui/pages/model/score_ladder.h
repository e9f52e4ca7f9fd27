#pragma once

#include "ui/pages/model/model_session.h"

namespace tightrope::ui {

/// The relaxed, exact and rounded scores as rungs on one scale, so that the gaps can be seen.
class ScoreLadder : public QWidget {
public:
    explicit ScoreLadder(ModelSession& session);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Rung {
        QString name;
        double score;
        QColor colour;
        /// How far it lies below the relaxed score. Beside a huge offset the scores cannot show
        /// that.
        std::optional<double> drop;
    };

    std::vector<Rung> rungs() const;

    ModelSession& session_;
};

} // namespace tightrope::ui
