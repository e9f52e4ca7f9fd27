#include <tightrope/inference/proving/proof_writer.h>

#include <tightrope/core/error.h>

#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

namespace tightrope::proof {
namespace {

// The table operations that take as long as each of these.
constexpr double workPerRule = 500;
constexpr double workPerRow = 10;
constexpr double workPerAmount = 150;

constexpr std::int64_t bytesAtOnce = 1 << 18;

} // namespace

ProofWriter::ProofWriter(const std::filesystem::path& path, FirstRegions first, int precision,
                         double step)
    : path_(path), file_(path, std::ios::binary | std::ios::in | std::ios::out | std::ios::trunc),
      precision_(precision), unit_(std::ldexp(1, -precision)),
      state_(std::move(first), roundedUp(step, precision)) {
    write(fmt::format("tightrope-proof 1\nprecision {}\nstep {}\n", precision, step));
    flush();
}

void ProofWriter::write(int number) {
    const fmt::format_int digits(number);
    text_.push_back(' ');
    text_.append(digits.data(), digits.data() + digits.size());
}

void ProofWriter::write(Numbers numbers) {
    for (const int number : numbers) {
        write(number);
    }
}

void ProofWriter::endLine() {
    text_.push_back('\n');
    work_ += workPerRule;
    if (std::ssize(text_) > bytesAtOnce) {
        flush();
    }
}

void ProofWriter::flush() {
    if (!file_.write(text_.data(), static_cast<std::streamsize>(text_.size())).flush()) {
        throw Error(fmt::format("the proof cannot be written: {}", std::strerror(errno)),
                    Error::Kind::Failure);
    }
    flushed_ += static_cast<std::int64_t>(text_.size());
    text_.clear();
}

std::int64_t ProofWriter::rowsOf(Numbers regions) const {
    std::int64_t rows = 0;
    for (const int index : regions) {
        rows += std::ssize(region(index).rows);
    }
    return rows;
}

void ProofWriter::setAssignment(Numbers assignment) {
    write("assignment");
    write(assignment);
    endLine();
}

void ProofWriter::setGoal(Score goal) {
    const double high = real(goal);
    const double rest = real(goal - roundedUp(high, precision_));
    const double low = rest - 0x1p-50 * std::abs(rest);
    goal_ = roundedUp(high, precision_) + roundedUp(low, precision_);
    state_.setGoal(goal_);
    write(fmt::format("goal {} {}", high, low));
    endLine();
}

int ProofWriter::addRegion(Numbers variables) {
    state_.addRegion(variables);
    write("region");
    write(variables);
    endLine();
    return state_.regionCount() - 1;
}

void ProofWriter::shift(int from, int to, Numbers variables, std::span<const Amount> amounts) {
    if (amounts.empty()) {
        return;
    }
    write("shift");
    write(from);
    write(to);
    write(variables);
    write(" :");
    amounts_.clear();
    for (const auto& [key, value] : amounts) {
        amounts_.push_back({key, roundedUp(value, precision_)});
        Key rest = key;
        for (const int variable : variables) {
            const int bits = state_.variables().bits(variable);
            write(static_cast<int>(rest & ((Key{1} << bits) - 1)));
            rest >>= bits;
        }
        std::array<char, 32> digits{' '};
        text_.append(digits.data(), std::to_chars(&digits[1], digits.end(), value).ptr);
    }
    state_.shift(from, to, variables, amounts_);
    work_ += workPerAmount * static_cast<double>(amounts.size()) +
             workPerRow * static_cast<double>(rowsOf(std::array{from, to}));
    endLine();
}

bool ProofWriter::prune(Numbers regions, Numbers variables) {
    const std::int64_t before = rowsOf(regions);
    state_.prune(regions, variables);
    work_ += workPerRule * static_cast<double>(regions.size()) +
             2 * workPerRow * static_cast<double>(before);
    if (rowsOf(regions) == before) {
        return false;
    }
    write("prune");
    write(regions);
    write(" :");
    write(variables);
    endLine();
    return true;
}

bool ProofWriter::join(Numbers regions, Numbers eliminated, std::int64_t mostRows) {
    const std::int64_t before = rowsOf(regions);
    const bool fits = state_.join(regions, eliminated, mostRows);
    // The sums on the way are not seen here, so this takes each to be as large as the last.
    const std::int64_t after = fits ? 2 * std::ssize(region(regions[0]).rows) : mostRows;
    const auto count = static_cast<double>(regions.size());
    work_ += 2 * workPerRule * count +
             workPerRow * (static_cast<double>(before) + (1 + count) * static_cast<double>(after));
    if (fits) {
        write("join");
        write(regions);
        write(" :");
        write(eliminated);
        endLine();
    }
    return fits;
}

void ProofWriter::branch(int region, int variable, Numbers states) {
    state_.branch(region, variable, states);
    write("branch");
    write(region);
    write(variable);
    write(" :");
    write(states);
    endLine();
}

bool ProofWriter::close() {
    write("close");
    endLine();
    return state_.close();
}

void ProofWriter::rewind(Mark mark) {
    flush();
    state_ = std::move(mark.state);
    flushed_ = mark.bytes;
    file_.seekp(flushed_);
    skippedFrom_ = skippedTo_ = 0;
}

void ProofWriter::startDetour(const Mark& from) {
    flush();
    state_ = from.state;
    skippedFrom_ = from.bytes;
    skippedTo_ = flushed_;
}

std::int64_t ProofWriter::finish() {
    flush();
    if (skippedFrom_ < skippedTo_) {
        const std::int64_t end = std::exchange(flushed_, skippedFrom_);
        for (std::int64_t next = skippedTo_; next < end; next += bytesAtOnce) {
            text_.resize(std::min(bytesAtOnce, end - next));
            file_.seekg(next).read(text_.data(), static_cast<std::streamsize>(text_.size()));
            file_.seekp(flushed_);
            flush();
        }
    }
    file_.close();
    std::error_code error;
    std::filesystem::resize_file(path_, flushed_, error);
    if (error) {
        throw Error("the proof cannot be written: " + error.message(), Error::Kind::Failure);
    }
    return flushed_;
}

std::vector<std::vector<int>> holdersOfVariables(const Derivation& state) {
    std::vector<std::vector<int>> holders(state.variables().states.size());
    for (int index = 0; index < state.regionCount(); ++index) {
        for (const int variable : state.region(index).variables) {
            holders[variable].push_back(index);
        }
    }
    return holders;
}

} // namespace tightrope::proof
