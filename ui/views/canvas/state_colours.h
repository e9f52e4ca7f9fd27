#pragma once

#include <tightrope/model/factor_graph.h>

#include <QStringList>

namespace tightrope::ui {

/// Which of the theme's series each state is drawn in. States of the same name share one, so that
/// "LOW" looks alike on every variable. If there are too many names for that, a state's place in
/// its variable decides.
class StateColours {
public:
    explicit StateColours(const FactorGraph& graph);

    int seriesOf(int variable, int state) const {
        return series_.empty() ? state : series_[starts_[variable] + state];
    }
    int seriesCount() const { return count_; }
    /// For the legend.
    QString seriesName(int series) const;
    bool isKeyedByName() const { return !names_.isEmpty(); }
    /// Whether every variable's states have the same names in the same order, as far as they go.
    bool statesAreShared() const { return shared_; }

private:
    std::vector<int> starts_;
    std::vector<int> series_;
    QStringList names_;
    int count_ = 0;
    bool shared_ = true;
};

} // namespace tightrope::ui
