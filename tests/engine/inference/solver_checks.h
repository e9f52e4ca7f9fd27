#pragma once

#include "tests/support/random_models.h"
#include "tests/support/test.h"

#include <tightrope/inference/relaxed/relaxed_solver.h>
#include <tightrope/model/generators.h>

#include <algorithm>
#include <array>

namespace tightrope::test {

/// TIGHTROPE_TRIALS multiplies the number of seeds, for a longer hunt than every build can afford.
inline int trials(int usual) {
    return usual * std::max(1, qEnvironmentVariableIntValue("TIGHTROPE_TRIALS"));
}

/// Names the case in the log if the test fails while it is in scope.
class CaseName {
public:
    CaseName(int seed, std::string_view solver = {}) : seed_(seed), solver_(solver) {}
    CaseName(const CaseName&) = delete;
    CaseName& operator=(const CaseName&) = delete;
    ~CaseName() {
        if (QTest::currentTestFailed() || std::uncaught_exceptions() > 0) {
            qInfo("with seed %d %s", seed_, solver_.c_str());
        }
    }

private:
    int seed_;
    std::string solver_;
};

inline double allowedError(const Problem& problem, double value, double tolerance) {
    return value == forbidden ? 0 : tolerance * std::max(problem.scale(), std::abs(value));
}

/// Holds a relaxed answer to its contract, and to the optimum that another solver found.
inline void checkRelaxed(const Problem& problem, const RelaxedResult& result, double optimum) {
    QCOMPARE(toString(result.status), optimum == forbidden ? "infeasible" : "optimal");
    const double error = allowedError(problem, optimum, relaxedTolerance);
    VERIFY_NEAR(result.value, optimum, error);
    VERIFY_NEAR(result.upperBound, optimum, error);
    if (optimum != forbidden) {
        VERIFY_NEAR(problem.value(result.marginals), result.value, error);
        VERIFY_NEAR(polytopeViolation(*problem.coordinates, result.marginals), 0, 1e-8);
    }
}

/// Too large to enumerate, and loose enough to make the solvers work.
inline Problem middlingProblem(int seed) {
    static constexpr std::array kinds{"grid", "random", "clique", "colouring"};
    static constexpr std::array sizes{7, 36, 9, 24};
    const int kind = seed % 4;
    return compile(
        generateModel(kinds[kind], {.size = sizes[kind],
                                    .states = (kind == 3 ? 3 : 2) + seed / 4 % 3,
                                    .coupling = seed % 5 == 0 ? Coupling::Potts : Coupling::Mixed,
                                    .field = seed % 7 == 0 ? 0 : 0.5,
                                    .degree = 4,
                                    .seed = static_cast<std::uint64_t>(seed)})
            .graph);
}

inline RunControl alreadyStopped() {
    std::stop_source source;
    source.request_stop();
    return {.stop = source.get_token()};
}

} // namespace tightrope::test

#define STOP_IF_FAILED()                                                                           \
    do {                                                                                           \
        if (QTest::currentTestFailed()) {                                                          \
            return;                                                                                \
        }                                                                                          \
    } while (false)
