#include "app/cli/command.h"
#include "app/cli/model_input.h"

#include <tightrope/core/error.h>
#include <tightrope/io/answers/proof_report.h>

namespace tightrope::cli {
namespace {

class CheckCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        model_.declare(arguments);
        arguments.add("proof", proof_, "PROOF", "A proof that 'solve --proof' wrote");
    }

    void run(Context& context) override {
        const FactorGraph graph = model_.read(context);
        const ProofVerdict verdict = check(graph, context);
        if (context.json) {
            context.printJson(validProofJson(verdict));
        } else {
            printTable({{"The proof is valid. It shows that " + verdictInWords(verdict) + "."}});
        }
    }

private:
    ProofVerdict check(const FactorGraph& graph, const Context& context) const {
        try {
            return checkProof(graph, proof_, context.reading());
        } catch (const Error& error) {
            if (context.json && error.kind() == Error::Kind::BadInput) {
                context.printJson(refusedProofJson(error));
            }
            throw;
        }
    }

    ModelInput model_;
    std::string proof_;
};

} // namespace

CommandEntry checkCommand() {
    return describeCommand<CheckCommand>({"check",
                                          "Redo a proof in exact arithmetic, without the solvers",
                                          "tightrope check triangle.uai triangle.proof"});
}

} // namespace tightrope::cli
