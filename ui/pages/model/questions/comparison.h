#pragma once

#include "ui/pages/model/questions/change_tracker.h"
#include "ui/views/tables/result_table.h"

namespace tightrope::ui {

enum class Aspect { BestStates, Marginals, Probabilities };

/// Where two cases differ.
struct Comparison {
    QString sentence;
    Results table;
    std::vector<int> variables;        ///< For each row, as the second case numbers them.
    std::vector<PicturedAnswer> sides; ///< None if a case is not laid out.
};

/// It may have to find probabilities, so it belongs in a job.
Comparison compareCases(const Case& first, const Case& second, Aspect aspect, int seed,
                        const RunControl& control);

} // namespace tightrope::ui
