#include "ui/pages/model/trust_session.h"

#include "ui/support/labels.h"

#include <tightrope/core/error.h>
#include <tightrope/io/proof_files.h>

#include <QTemporaryDir>

namespace tightrope::ui {
namespace {

std::filesystem::path proofFileIn(const QTemporaryDir& folder) {
    return toPath(folder.filePath("proof"));
}

CheckedProof proveAndCheck(const Answer& answer, double seconds, const RunControl& control) {
    const auto folder = std::make_shared<const QTemporaryDir>();
    if (!folder->isValid()) {
        throw Error("no temporary folder can be made: " + folder->errorString().toStdString(),
                    Error::Kind::Failure);
    }
    writeProof(*answer.graph, *answer.problem, answer.analysis, {}, proofFileIn(*folder),
               control.within(seconds));
    control.report({"checking", {}, {}, {}});
    return {checkProof(*answer.graph, proofFileIn(*folder), control), !answer.analysis.exact,
            folder};
}

} // namespace

TrustSession::TrustSession(ModelSession& session) : session_(session) {
    connect(&session_, &ModelSession::answerChanged, this, &TrustSession::followAnswer);
    connect(&session_, &ModelSession::problemChanged, this, &TrustSession::followAnswer);
    connect(&proofJob_, &JobRunner::failed, this, [this] {
        const auto error = proofJob_.failure<Error>();
        proofFailure_ = error ? toQt(error->cause()) : Tr::tr("memory ran out");
        emit changed();
    });
    for (JobRunner* job : {&variablesJob_, &proofJob_}) {
        connect(job, &JobRunner::busyChanged, this, &TrustSession::changed, Qt::QueuedConnection);
    }
}

void TrustSession::followAnswer() {
    const SharedAnswer current = session_.currentAnswer();
    const SharedAnswer finished = current && current->finished ? current : nullptr;
    if (std::exchange(answer_, finished) == finished) {
        return;
    }
    variablesJob_.cancel();
    proofJob_.cancel();
    variables_.reset();
    proof_.reset();
    proofFailure_.clear();
    hadWholeLimit_ = false;
    sortVariables();
    emit changed();
}

void TrustSession::setWanted(bool wanted) {
    isWanted_ = wanted;
    if (wanted && !hadWholeLimit_ &&
        (!variables_ || variables_->persistency.status == Status::Stopped)) {
        sortVariables();
        emit changed();
    }
}

void TrustSession::sortVariables() {
    if (!canProve()) {
        return;
    }
    constexpr double leastSeconds = 2;
    constexpr double timesTheSearch = 5;
    const double limit = session_.solvers().seconds;
    const double brief =
        leastSeconds +
        (answer_->exactIsProven() ? timesTheSearch * answer_->analysis.exact->seconds : 0);
    hadWholeLimit_ = isWanted_;
    variablesJob_.start(
        isWanted_ ? Tr::tr("Finding which variables can be trusted") : QString(),
        [answer = answer_,
         seconds = isWanted_ ? limit : std::min(limit, brief)](const JobContext& job) {
            const Persistency found =
                findPersistency(*answer->problem, answer->analysis, job.control.within(seconds));
            return TrustedVariables{found, integralButWrong(found, answer->analysis),
                                    narrowedDistance(found, answer->analysis)};
        },
        [this](TrustedVariables found) {
            variables_ = std::move(found);
            emit changed();
        });
}

bool TrustSession::canProve() const {
    return answer_ && (answer_->analysis.exact || answer_->analysis.relaxed);
}

void TrustSession::prove() {
    if (!canProve() || isProving()) {
        return;
    }
    proof_.reset();
    proofFailure_.clear();
    proofJob_.start(
        Tr::tr("Proving %1").arg(toQt(session_.model().name)),
        [answer = answer_, seconds = session_.solvers().seconds](const JobContext& job) {
            return proveAndCheck(*answer, seconds, job.control);
        },
        [this](CheckedProof checked) {
            proof_ = std::move(checked);
            emit changed();
        });
    emit changed();
}

void TrustSession::saveProof(const QString& path) {
    if (!proof_) {
        session_.workspace().reportError(
            Tr::tr("Nothing was written. The model has changed since it was proven."));
        return;
    }
    savingJob_.start(
        Tr::tr("Saving the proof"),
        [folder = proof_->folder, path](const JobContext& job) {
            copyProofFile(proofFileIn(*folder), toPath(path), job.control);
        },
        [this, path] {
            session_.workspace().showStatus(Tr::tr("Saved the proof as %1.").arg(path));
        });
}

} // namespace tightrope::ui
