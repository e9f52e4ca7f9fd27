#include <tightrope/lp/linear_program.h>

#include <tightrope/core/error.h>

#include <glpk.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <csetjmp>
#include <cstring>

namespace tightrope {
namespace {

/// This thread's GLPK state. GLPK's only way out of a failure is a long jump followed by freeing
/// the environment. The same exit serves for stopping, from the hook that receives its progress
/// lines: unlike slicing the simplex, that leaves the sequence of pivots alone.
struct Environment {
    enum Exit { Failed = 1, Interrupted };

    std::jmp_buf exit{};
    const RunControl* control = nullptr;
    std::array<char, 200> lastLine{};
    std::array<char, 200> lineBefore{};
    int generation = 0;

    ~Environment() { glp_free_env(); }
};

thread_local Environment environment;

int receiveLine(void* /*unused*/, const char* line) {
    environment.lineBefore = environment.lastLine;
    std::strncpy(environment.lastLine.data(), line, environment.lastLine.size() - 1);
    if (environment.control != nullptr && environment.control->shouldStop()) {
        std::longjmp(environment.exit, Environment::Interrupted);
    }
    return 1;
}

void escape(void* /*unused*/) {
    std::longjmp(environment.exit, Environment::Failed);
}

void discardEnvironment() {
    environment.control = nullptr;
    ++environment.generation;
    glp_free_env();
}

/// False if `control` stopped it. `call` must own nothing that has a destructor.
template <class Call>
bool guarded(const RunControl* control, const Call& call) {
    switch (setjmp(environment.exit)) {
    case 0:
        environment.control = control;
        glp_term_hook(receiveLine, nullptr);
        glp_error_hook(escape, nullptr);
        call();
        environment.control = nullptr;
        return true;
    case Environment::Interrupted:
        discardEnvironment();
        return false;
    default:
        discardEnvironment();
        // The cause comes just before the line that says where GLPK noticed it.
        const std::string_view cause = environment.lineBefore.data();
        throw Error("GLPK failed: " + std::string(cause.substr(0, cause.find('\n'))),
                    Error::Kind::Failure);
    }
}

BasisStatus basisStatusOf(int status) {
    if (status == GLP_BS) {
        return BasisStatus::Basic;
    }
    return status == GLP_NU ? BasisStatus::AtUpper : BasisStatus::AtLower;
}

struct SearchWatch {
    const RunControl* control;
    double upperBound;
};

void watchSearch(glp_tree* tree, void* data) {
    auto& watch = *static_cast<SearchWatch*>(data);
    if (const int best = glp_ios_best_node(tree); best != 0) {
        watch.upperBound = std::min(watch.upperBound, glp_ios_node_bound(tree, best));
    }
    if (watch.control->shouldStop()) {
        glp_ios_terminate(tree);
    }
}

} // namespace

LinearProgram::LinearProgram(const LpData& data) : environment_(environment.generation) {
    // GLPK counts from 1.
    std::vector<int> rows(data.rows.size() + 1);
    std::vector<double> coefficients(rows.size());
    std::ranges::transform(data.rows, rows.begin() + 1, [](int row) { return row + 1; });
    std::ranges::copy(data.coefficients, coefficients.begin() + 1);
    guarded(nullptr, [&] {
        problem_ = glp_create_prob();
        glp_set_obj_dir(problem_, GLP_MAX);
        glp_add_rows(problem_, data.rowCount());
        glp_add_cols(problem_, data.columnCount());
        for (int row = 0; row < data.rowCount(); ++row) {
            glp_set_row_bnds(problem_, row + 1, GLP_FX, data.totals[row], data.totals[row]);
        }
        for (int column = 0; column < data.columnCount(); ++column) {
            const int start = data.columnStarts[column];
            glp_set_col_bnds(problem_, column + 1, GLP_DB, 0, 1);
            glp_set_mat_col(problem_, column + 1, data.columnStarts[column + 1] - start,
                            &rows[start], &coefficients[start]);
        }
    });
    try {
        setGains(data.gains);
    } catch (...) {
        glp_delete_prob(problem_);
        throw;
    }
}

LinearProgram::~LinearProgram() {
    if (environment_ == environment.generation) {
        glp_delete_prob(problem_);
    }
}

void LinearProgram::setGains(std::span<const double> gains) {
    for (int column = 0; column < std::ssize(gains); ++column) {
        if (!std::isfinite(gains[column])) { // GLPK would call the result optimal.
            throw Error("a linear program's objective is not finite", Error::Kind::Failure);
        }
        glp_set_obj_coef(problem_, column + 1, gains[column]);
    }
}

void LinearProgram::setBasis(std::span<const BasisStatus> rows,
                             std::span<const BasisStatus> columns) {
    for (int row = 0; row < std::ssize(rows); ++row) {
        const bool basic = rows[row] == BasisStatus::Basic || rows[row] == BasisStatus::Unknown;
        glp_set_row_stat(problem_, row + 1, basic ? GLP_BS : GLP_NS);
    }
    for (int column = 0; column < std::ssize(columns); ++column) {
        const int bound = columns[column] == BasisStatus::AtUpper ? GLP_NU : GLP_NL;
        glp_set_col_stat(problem_, column + 1,
                         columns[column] == BasisStatus::Basic ? GLP_BS : bound);
    }
}

LpStatus LinearProgram::solve(Method method, const RunControl& control, int pivotLimit) {
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.meth = method == Method::Primal ? GLP_PRIMAL : GLP_DUALP;
    settings.r_test = method == Method::Primal ? GLP_RT_HAR : GLP_RT_FLIP;
    settings.tol_dj = 1e-10;
    settings.tol_bnd = 1e-9;
    settings.it_lim = pivotLimit > 0 ? pivotLimit : INT_MAX;
    settings.msg_lev = GLP_MSG_ON;
    settings.out_frq = 20; // Milliseconds between chances to stop.
    int code = 0;
    const bool ended = guarded(&control, [&] {
        code = glp_simplex(problem_, &settings);
        if (code != 0 && code != GLP_EITLIM) {
            // A bad or ill-conditioned basis: start afresh, with GLPK's own cautious settings.
            glp_std_basis(problem_);
            settings.r_test = GLP_RT_HAR;
            settings.tol_dj = settings.tol_bnd = 1e-7;
            code = glp_simplex(problem_, &settings);
        }
    });
    if (!ended) {
        return LpStatus::Stopped;
    }
    if (code == GLP_EITLIM) {
        return LpStatus::PivotLimit;
    }
    const int status = glp_get_status(problem_);
    if (code != 0 || (status != GLP_OPT && status != GLP_NOFEAS)) {
        throw Error("GLPK's simplex broke down with code " + std::to_string(code),
                    Error::Kind::Failure);
    }
    return status == GLP_OPT ? LpStatus::Optimal : LpStatus::Infeasible;
}

IntegerSolution LinearProgram::solveIntegers(int integers, const RunControl& control) {
    SearchWatch watch{&control, glp_get_obj_val(problem_)};
    glp_iocp settings;
    glp_init_iocp(&settings);
    settings.msg_lev = GLP_MSG_OFF;
    settings.br_tech = GLP_BR_MFV; // The default rule can spend seconds between callbacks.
    settings.gmi_cuts = glp_get_num_rows(problem_) <= 500 ? GLP_ON : GLP_OFF;
    settings.tol_obj = 1e-11;
    settings.tol_int = 1e-7;
    settings.cb_func = watchSearch;
    settings.cb_info = &watch;
    int code = 0;
    guarded(nullptr, [&] {
        for (int column = 1; column <= integers; ++column) {
            glp_set_col_kind(problem_, column, GLP_IV);
        }
        code = glp_intopt(problem_, &settings);
    });
    if (code != 0 && code != GLP_ESTOP) {
        throw Error("GLPK's branch and cut broke down with code " + std::to_string(code),
                    Error::Kind::Failure);
    }
    IntegerSolution solution{LpStatus::Stopped, {}, watch.upperBound};
    const int status = glp_mip_status(problem_);
    if (status == GLP_OPT || status == GLP_FEAS) {
        for (int column = 1; column <= glp_get_num_cols(problem_); ++column) {
            solution.values.push_back(glp_mip_col_val(problem_, column));
        }
        solution.upperBound = std::max(solution.upperBound, glp_mip_obj_val(problem_));
    }
    if (code == 0) {
        solution.status = status == GLP_OPT ? LpStatus::Optimal : LpStatus::Infeasible;
    }
    return solution;
}

double LinearProgram::value(int column) const {
    return glp_get_col_prim(problem_, column + 1);
}

double LinearProgram::dual(int row) const {
    return glp_get_row_dual(problem_, row + 1);
}

bool LinearProgram::isFeasible() const {
    return glp_get_prim_stat(problem_) == GLP_FEAS;
}

int LinearProgram::pivots() const {
    return glp_get_it_cnt(problem_);
}

BasisStatus LinearProgram::rowStatus(int row) const {
    return basisStatusOf(glp_get_row_stat(problem_, row + 1));
}

BasisStatus LinearProgram::columnStatus(int column) const {
    return basisStatusOf(glp_get_col_stat(problem_, column + 1));
}

} // namespace tightrope
