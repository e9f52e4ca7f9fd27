// Sequential reweighted message passing (Kolmogorov, 2015) on the proof's sparse regions, in
// doubles. Only the net result of all the sweeps goes into the proof, as one shift for each link.
#include <tightrope/inference/proving/region_ascent.h>

#include <tightrope/inference/proving/proving_tuning.h>
#include <tightrope/inference/time_shares.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tightrope::proof {
namespace {

class RegionAscent {
public:
    RegionAscent(ProofWriter& writer, std::vector<Separator> separators, const RunControl& control)
        : writer_(writer), separators_(std::move(separators)), control_(control),
          sweeping_(shareOfTimeLeft(control, 0.5)), startingGap_(writer.gap()),
          deepestLoss_(provingTuning.deepestLoss * startingGap_) {
        std::vector<int> tableOf(writer.state().regionCount(), -1);
        for (int index = 0; index < std::ssize(separators_) && !control.shouldStop(); ++index) {
            addStar(index, tableOf);
        }
        for (Star& star : stars_) {
            for (const int side : {0, 1}) {
                const auto onward = std::ranges::count_if(
                    linksOf(star), [&](const Link& link) { return goesOn(link, side); });
                star.shares[side] =
                    1.0 / static_cast<double>(std::max(onward, star.linkCount - onward));
            }
        }
    }

    void run(bool smooths) {
        if (stars_.size() < separators_.size()) {
            return;
        }
        double gap = converge(startingGap_);
        if (smooths && gap > 0) {
            gap = smooth(gap);
        }
        for (int pass = 0;
             pass < provingTuning.balancingPasses && gap > 0 && !control_.shouldStop(); ++pass) {
            balance(pass % 2, 0);
            gap = gapNow();
        }
        if (control_.shouldStop() && passWork_ > provingTuning.mostWorkAfterAStop) {
            return;
        }
        writeShifts(gap);
        for (int pass = 0;
             !writer_.isSettled() && !control_.shouldStop() && (prunePass(pass % 2) || pass == 0);
             ++pass) {
        }
    }

private:
    struct Table {
        std::size_t firstValue;
        int rows;
        int firstStar;
        int lastStar;
        /// A link whose max-marginals are known to be flat.
        const void* flatLink = nullptr;
    };
    struct Link {
        int table;
        int star;
        std::size_t firstEntry; ///< Where its rows' entries in the separator begin.
        std::size_t firstMoved;
    };
    /// A separator, with a table of its own for what it has collected and not passed on.
    struct Star {
        int firstLink;
        std::ptrdiff_t linkCount;
        std::size_t firstKey;
        int size;
        std::array<double, 2> shares{}; ///< For each link onwards, by direction.
    };

    std::span<Link> linksOf(const Star& star) {
        return std::span(links_).subspan(star.firstLink, star.linkCount);
    }
    std::span<double> valuesOf(const Table& table) {
        return std::span(values_).subspan(table.firstValue, table.rows);
    }
    bool goesOn(const Link& link, int side) const {
        return link.star !=
               (side == 0 ? tables_[link.table].lastStar : tables_[link.table].firstStar);
    }
    Star& starAt(std::size_t step, int side) {
        return stars_[side == 0 ? step : stars_.size() - 1 - step];
    }

    void addStar(int index, std::vector<int>& tableOf) {
        const Separator& separator = separators_[index];
        const Variables& all = writer_.state().variables();
        std::size_t rows = 0;
        for (const int region : separator.regions) {
            rows += writer_.region(region).rows.size();
        }
        Maxima entries(all.bits(separator.variables), rows);
        const int firstLink = static_cast<int>(links_.size());
        for (const int number : separator.regions) {
            const Region& region = writer_.region(number);
            if (tableOf[number] < 0) {
                tableOf[number] = static_cast<int>(tables_.size());
                tables_.push_back(
                    {values_.size(), static_cast<int>(region.rows.size()), index, index});
                for (const Row& row : region.rows) {
                    values_.push_back(writer_.real(row.score - region.best));
                }
            }
            tables_[tableOf[number]].lastStar = index;
            links_.push_back({tableOf[number], index, entries_.size(), 0});
            const Recoder project(all, region.variables, separator.variables);
            for (const Row& row : region.rows) {
                entries_.push_back(entries.add(project(row.key), 0));
            }
        }
        const int size = static_cast<int>(entries.rows.size());
        stars_.push_back({firstLink, std::ssize(separator.regions), keys_.size(), size});
        for (const Row& entry : entries.rows) {
            keys_.push_back(entry.key);
        }
        held_.resize(keys_.size());
        for (Link& link : linksOf(stars_.back())) {
            link.firstMoved = moved_.size();
            moved_.resize(moved_.size() + size);
        }
        scratch_.resize(std::max(scratch_.size(), (separator.regions.size() + 1) * size));
        constexpr double workPerLink = 40;
        passWork_ += 2 * static_cast<double>(rows) +
                     static_cast<double>(separator.regions.size()) * (workPerLink + 3 * size);
        writer_.spend(10 * (static_cast<double>(rows) +
                            workPerLink * static_cast<double>(separator.regions.size())));
    }

    /// The best value of the link's table at each entry, and the best of those.
    double maxMarginals(const Link& link, std::span<double> out) {
        std::ranges::fill(out, forbidden);
        const int* entry = &entries_[link.firstEntry];
        for (const double value : valuesOf(tables_[link.table])) {
            out[*entry] = std::max(out[*entry], value);
            ++entry;
        }
        return std::ranges::max(out);
    }

    /// What each entry loses in the link's table. One that the table lacks, or all but forbids,
    /// loses a few times the gap, which is as good as forbidden and keeps the numbers small.
    void findLosses(const Link& link, std::span<double> out, double temperature) {
        const double best = maxMarginals(link, out);
        if (temperature > 0) {
            double* sums = &scratch_[scratch_.size() - out.size()];
            std::fill_n(sums, out.size(), 0.0);
            const int* entry = &entries_[link.firstEntry];
            const double sharpness = 1 / temperature;
            for (const double value : valuesOf(tables_[link.table])) {
                const auto below = static_cast<float>((value - out[*entry]) * sharpness);
                sums[*entry++] += below == 0 ? 1 : below > -12 ? std::exp(below) : 0;
            }
            for (std::size_t at = 0; at < out.size(); ++at) {
                out[at] += sums[at] > 1 ? temperature * std::log(static_cast<float>(sums[at])) : 0;
            }
        }
        for (double& value : out) {
            value = std::max(value - best, -deepestLoss_);
        }
    }

    void move(const Link& link, std::span<const double> amounts) {
        const int* entry = &entries_[link.firstEntry];
        for (double& value : valuesOf(tables_[link.table])) {
            value += amounts[*entry++];
        }
        for (std::size_t at = 0; at < amounts.size(); ++at) {
            moved_[link.firstMoved + at] += amounts[at];
        }
    }

    /// Collects the links' losses, and gives each link its share of their sum.
    void update(const Star& star, double temperature, const auto& shareOf) {
        const std::span<double> held(&held_[star.firstKey], star.size);
        double* losses = scratch_.data();
        for (const Link& link : linksOf(star)) {
            if (tables_[link.table].flatLink == &link && temperature == 0) {
                std::fill_n(losses, star.size, 0.0);
            } else {
                findLosses(link, {losses, held.size()}, temperature);
                std::transform(held.begin(), held.end(), losses, held.begin(), std::plus());
            }
            losses += star.size;
        }
        const double best = std::ranges::max(held);
        double given = 0;
        losses = scratch_.data();
        for (const Link& link : linksOf(star)) {
            const double share = shareOf(link);
            Table& table = tables_[link.table];
            if (share > 0 || table.flatLink != &link) {
                const double stride = temperature > 0 ? provingTuning.overRelaxation : 1;
                for (int at = 0; at < star.size; ++at) {
                    losses[at] = stride * (share * (held[at] - best) - losses[at]);
                }
                move(link, {losses, held.size()});
            }
            table.flatLink = share > 0 ? nullptr : &link;
            given += share;
            losses += star.size;
        }
        for (double& value : held) {
            value -= given * (value - best);
        }
    }

    void sweep() {
        for (const int side : {0, 1}) {
            for (std::size_t step = 0; step < stars_.size(); ++step) {
                const Star& star = starAt(step, side);
                update(star, 0, [&](const Link& link) {
                    return goesOn(link, side) ? star.shares[side] : 0;
                });
            }
        }
        writer_.spend(2 * passWork_);
    }

    /// Gives all the links of each separator equal shares.
    void balance(int side, double temperature) {
        for (std::size_t step = 0; step < stars_.size(); ++step) {
            const Star& star = starAt(step, side);
            update(star, temperature,
                   [&](const Link&) { return 1.0 / static_cast<double>(star.linkCount); });
        }
        writer_.spend((temperature > 0 ? 4 : 1.3) * passWork_);
    }

    double gapNow() {
        double gap = startingGap_;
        for (const Table& table : tables_) {
            gap += std::ranges::max(valuesOf(table));
        }
        for (const Star& star : stars_) {
            gap += std::ranges::max(std::span(held_).subspan(star.firstKey, star.size));
        }
        return gap;
    }

    /// Sweeps while that closes a fair share of the gap, and gives the gap.
    double converge(double gap) {
        for (int sweeps = 0;
             gap > 0 && sweeps < provingTuning.mostSweeps && !sweeping_.shouldStop(); sweeps += 2) {
            sweep();
            sweep();
            const double before = std::exchange(gap, gapNow());
            if (before - gap < provingTuning.slowSweeps * gap) {
                break;
            }
        }
        return gap;
    }

    /// Ascent on a smoothed dual cannot stall, but its optimum is off by the temperature times the
    /// regions' entropy (Johnson, Malioutov and Willsky, 2007). So the temperature falls in steps.
    double smooth(double gap) {
        const auto before = std::tuple(values_, moved_, held_);
        balance(0, 0);
        double temperature =
            provingTuning.firstTemperature * gap / static_cast<double>(tables_.size());
        for (int stage = 0; stage < provingTuning.temperatures && !sweeping_.shouldStop();
             ++stage) {
            for (int pass = 0; pass < provingTuning.passesPerTemperature && !sweeping_.shouldStop();
                 ++pass) {
                balance(pass % 2, temperature);
            }
            if (gapNow() <= 0) {
                break;
            }
            temperature *= provingTuning.cooling;
        }
        const double after = converge(gapNow());
        if (after < gap) {
            return after;
        }
        std::tie(values_, moved_, held_) = before;
        for (Table& table : tables_) {
            table.flatLink = nullptr;
        }
        return gap;
    }

    /// The smallest region of each separator gives to the others, and takes what is still held.
    void writeShifts(double gap) {
        // Digits that cannot move the bound by a thousandth of the gap would only fill the file.
        const double digits =
            std::ceil(-std::log10(1e-3 * std::abs(gap) / static_cast<double>(links_.size() + 1)));
        const double scale = digits >= 0 && digits <= 15 ? std::pow(10, digits) : 0;
        std::vector<Amount> amounts;
        for (std::size_t index = 0; index < stars_.size(); ++index) {
            const Star& star = stars_[index];
            const Separator& separator = separators_[index];
            const auto links = linksOf(star);
            const auto hub =
                std::ranges::min_element(
                    links, {}, [&](const Link& link) { return tables_[link.table].rows; }) -
                links.begin();
            for (int place = 0; place < star.linkCount; ++place) {
                amounts.clear();
                for (int at = 0; at < star.size && place != hub; ++at) {
                    const double moved = moved_[links[place].firstMoved + at];
                    if (const double value = scale > 0 ? std::round(moved * scale) / scale : moved;
                        value != 0) {
                        amounts.push_back({keys_[star.firstKey + at], value});
                    }
                }
                writer_.shift(separator.regions[hub], separator.regions[place], separator.variables,
                              amounts);
            }
        }
    }

    /// Foresees what pruning on a separator would drop, and does so if that is worth the checker's
    /// time. Gives the number of rows.
    std::int64_t prune(const Star& star) {
        double* totals = &scratch_[scratch_.size() - star.size];
        std::fill_n(totals, star.size, writer_.gap());
        double* bests = scratch_.data();
        for (const Link& link : linksOf(star)) {
            const double best = maxMarginals(link, {bests, bests + star.size});
            for (int at = 0; at < star.size; ++at) {
                totals[at] += bests[at] - best;
            }
            bests += star.size;
        }
        const auto forEachDoomed = [&](const auto& visit) {
            std::int64_t alive = 0;
            const double* own = scratch_.data();
            for (const Link& link : linksOf(star)) {
                const int* entry = &entries_[link.firstEntry];
                for (double& value : valuesOf(tables_[link.table])) {
                    alive += value != forbidden ? 1 : 0;
                    if (value != forbidden && !(totals[*entry] + value - own[*entry] > 0)) {
                        visit(value);
                    }
                    ++entry;
                }
                own += star.size;
            }
            return static_cast<double>(alive);
        };
        std::int64_t doomed = 0;
        const double alive = forEachDoomed([&](double) { ++doomed; });
        if (static_cast<double>(doomed) <= provingTuning.worthPruning * alive) {
            return 0;
        }
        forEachDoomed([](double& value) { value = forbidden; });
        const Separator& separator = separators_[&star - stars_.data()];
        writer_.prune(separator.regions, separator.variables);
        return doomed;
    }

    /// True if so much went that another pass is worth its time.
    bool prunePass(int side) {
        const auto alive = std::ssize(values_) - std::ranges::count(values_, forbidden);
        std::int64_t dropped = 0;
        for (std::size_t step = 0; step < stars_.size() && !writer_.isSettled(); ++step) {
            dropped += prune(starAt(step, side));
        }
        writer_.spend(1.5 * passWork_);
        return static_cast<double>(dropped) >
               provingTuning.worthPruning * static_cast<double>(alive);
    }

    ProofWriter& writer_;
    std::vector<Separator> separators_;
    const RunControl& control_;
    RunControl sweeping_; ///< Leaves time to write what the sweeps have gained.
    double startingGap_;
    double deepestLoss_;
    std::vector<Table> tables_;
    std::vector<Link> links_;
    std::vector<Star> stars_;    ///< By separator.
    std::vector<double> values_; ///< By row: its score, less its region's best at the start.
    std::vector<int> entries_;
    std::vector<double> moved_; ///< By link and entry: what its table has gained.
    std::vector<Key> keys_;     ///< By separator and entry.
    std::vector<double> held_;
    std::vector<double> scratch_;
    double passWork_ = 0;
};

} // namespace

void ascendAndPrune(ProofWriter& writer, std::vector<Separator> separators, bool smooths,
                    const RunControl& control) {
    if (!separators.empty()) {
        RegionAscent(writer, std::move(separators), control).run(smooths);
    }
}

} // namespace tightrope::proof
