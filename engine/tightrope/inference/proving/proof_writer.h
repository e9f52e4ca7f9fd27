#pragma once

#include <tightrope/proof/derivation.h>

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

namespace tightrope::proof {

/// One entry of a shift, in the model's own units.
struct Amount {
    Key key;
    double value;
};

/// Applies each rule to a Derivation and writes its line, so the prover always sees the very
/// regions that a checker will. Throws Error if the file cannot be written.
class ProofWriter {
public:
    ProofWriter(const std::filesystem::path& path, FirstRegions first, int precision, double step);

    const Derivation& state() const { return state_; }
    const Region& region(int index) const { return state_.region(index); }
    double real(Score units) const {
        // In two halves, which is several times faster than the library's conversion.
        const Score size = units < 0 ? -units : units;
        const double magnitude =
            static_cast<double>(static_cast<std::int64_t>(size >> 62)) * 0x1p62 +
            static_cast<double>(static_cast<std::int64_t>(size) & ((std::int64_t{1} << 62) - 1));
        return (units < 0 ? -magnitude : magnitude) * unit_;
    }
    /// Whether the present branch has come down to the goal.
    bool isSettled() const { return state_.bound() <= goal_; }
    /// How far it lies above the goal, if there is one and it is not settled.
    double gap() const { return real(state_.bound() - goal_); }

    void setAssignment(Numbers assignment);
    /// The goal that is set may be a little lower.
    void setGoal(Score goal);
    int addRegion(Numbers variables);
    void shift(int from, int to, Numbers variables, std::span<const Amount> amounts);
    /// False, with no line written, if no row went.
    bool prune(Numbers regions, Numbers variables);
    bool join(Numbers regions, Numbers eliminated, std::int64_t mostRows = mostRowsInRegion);
    void branch(int region, int variable, Numbers states);
    bool close();
    /// After the last close(). Gives the size of the file.
    std::int64_t finish();

    /// A place in the proof to come back to, if what follows leads nowhere.
    struct Mark {
        Derivation state;
        std::int64_t bytes;
    };
    Mark mark() const { return {state_, flushed_ + static_cast<std::int64_t>(text_.size())}; }
    void rewind(Mark mark);
    /// Goes on from an earlier mark. The lines since then leave the file only at finish(), so a
    /// later mark can still be rewound to, which ends the detour.
    void startDetour(const Mark& from);

    /// So far, in table operations. Going back to a mark does not undo it.
    double work() const { return work_; }
    void spend(double work) { work_ += work; }

private:
    void write(std::string_view word) { text_.append(word); }
    void write(int number);
    void write(Numbers numbers);
    void endLine();
    void flush();
    std::int64_t rowsOf(Numbers regions) const;

    std::filesystem::path path_;
    std::fstream file_;
    fmt::memory_buffer text_;
    std::int64_t flushed_ = 0;
    std::int64_t skippedFrom_ = 0; ///< The bytes that a detour leaves out.
    std::int64_t skippedTo_ = 0;
    int precision_;
    double unit_;
    Derivation state_;
    Score goal_ = nothing;
    double work_ = 0;
    std::vector<Row> amounts_;
};

/// For each variable, the regions that hold it, in increasing order.
std::vector<std::vector<int>> holdersOfVariables(const Derivation& state);

} // namespace tightrope::proof
