#pragma once

#include "ui/pages/model/model_session.h"

#include <tightrope/inference/persistency/persistency.h>
#include <tightrope/proof/checker.h>

class QTemporaryDir;

namespace tightrope::ui {

/// Which variables of a finished answer can be trusted.
struct TrustedVariables {
    Persistency persistency;
    std::vector<int> misled; ///< Where the relaxation is integral, and wrong.
    std::optional<DistanceBounds> distance;
    int settled = persistency.count(Trust::Settled);
    int tied = persistency.count(Trust::Tied);
    int open = persistency.count(Trust::Open);
};

struct CheckedProof {
    ProofVerdict verdict;
    bool isOfRelaxation = false;
    std::shared_ptr<const QTemporaryDir> folder; ///< Holds the file, which goes with it.
};

/// What is known of the session's finished answer beyond its scores. Each part is empty until it is
/// found, and again after any edit.
class TrustSession : public QObject {
    Q_OBJECT
public:
    explicit TrustSession(ModelSession& session);

    const std::optional<TrustedVariables>& variables() const { return variables_; }
    bool isSortingVariables() const { return variablesJob_.busy(); }
    /// Unasked, persistency gets only a few times as long as the answer took. While it is `wanted`,
    /// it gets the model's whole time limit.
    void setWanted(bool wanted);

    const std::optional<CheckedProof>& proof() const { return proof_; }
    const QString& proofFailure() const { return proofFailure_; }
    bool canProve() const;
    bool isProving() const { return proofJob_.busy(); }
    /// Writes a proof of the answer, and has the checker read it back.
    void prove();
    void saveProof(const QString& path);

    bool holdsWork() const { return isProving() || savingJob_.busy(); }

signals:
    void changed();

private:
    void followAnswer();
    void sortVariables();

    ModelSession& session_;
    SharedAnswer answer_; ///< Null unless the answer is current and finished.
    bool isWanted_ = false;
    bool hadWholeLimit_ = false;
    std::optional<TrustedVariables> variables_;
    std::optional<CheckedProof> proof_;
    QString proofFailure_;
    JobRunner variablesJob_;
    JobRunner proofJob_;
    JobRunner savingJob_;
};

} // namespace tightrope::ui
