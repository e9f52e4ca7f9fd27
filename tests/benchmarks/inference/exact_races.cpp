#include "tests/benchmarks/benchmark.h"
#include "tests/benchmarks/inference/entrants.h"
#include "tests/support/locations.h"

#include <QTemporaryDir>
#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tightrope::bench {
namespace {

constexpr double searchLimit = 10;

struct Race {
    Entrant entrant;
    Timing own;
    std::optional<Timing> peer;
};

std::string scoreCell(const std::optional<Timing>& timing) {
    return timing && timing->value ? fmt::format("{:.3f}", *timing->value) : "none";
}

void printRaces(const std::vector<Race>& races) {
    std::vector<std::vector<std::string>> rows{{"Model", "tightrope, s", "toulbar2, s",
                                                "toulbar2 / tightrope", "Our score", "toulbar2's"}};
    for (const auto& [entrant, own, peer] : races) {
        rows.push_back({entrant.name, timeCell(own), timeCell(peer), ratioCell(peer, own),
                        scoreCell(own), scoreCell(peer)});
    }
    printTable(rows);
}

void printSummary(const std::vector<Race>& races) {
    const auto count = [&](const auto& holds) { return std::ranges::count_if(races, holds); };
    const auto isOpen = [](const Race& race) {
        return !race.own.finished && race.peer && !race.peer->finished;
    };
    // toulbar2 prints three decimals.
    const auto lead = [](const Race& race) {
        return std::round(
            500 * (race.own.value.value_or(forbidden) - race.peer->value.value_or(forbidden)));
    };
    fmt::print("\nOf {} models, tightrope proves {} and toulbar2 {} proves {}. We leave {} with no "
               "answer.\n",
               races.size(), count([](const Race& race) { return race.own.finished; }),
               toulbar2Version(),
               count([](const Race& race) { return race.peer && race.peer->finished; }),
               count([](const Race& race) { return !race.own.finished && !race.own.value; }));
    fmt::print("Of the {} that neither proves, our score is better on {} and worse on {}.\n",
               count(isOpen),
               count([&](const Race& race) { return isOpen(race) && lead(race) > 0; }),
               count([&](const Race& race) { return isOpen(race) && lead(race) < 0; }));
    std::vector<double> ratios;
    std::map<std::string, std::vector<double>> byFamily;
    for (const auto& [entrant, own, peer] : races) {
        if (own.finished && peer && peer->finished) {
            ratios.push_back(peer->seconds / own.seconds);
            byFamily[entrant.family].push_back(ratios.back());
        }
    }
    printMean("toulbar2 / tightrope, where both finish", ratios);
    byFamily.erase("");
    for (const auto& [family, own] : byFamily) {
        printMean(family, own);
    }
}

std::vector<Race> runOurselves(const Settings& settings, const std::filesystem::path& scratch) {
    std::vector<Race> races;
    for (const Entrant& entrant : entrantsIn(settings.models, scratch)) {
        races.push_back({entrant, timeOwnProcess(entrant.files, searchLimit), {}});
    }
    return races;
}

void raceToulbar2(const Settings& settings) {
    const QTemporaryDir scratch;
    std::vector<Race> races = runOurselves(settings, scratch.path().toStdString());
    fmt::print("\nNo search of ours used more than {:.0f} MiB.\n", peakChildMebibytes());
    for (Race& race : races) {
        race.peer = timeToulbar2(race.entrant.files, searchLimit);
    }
    printRaces(races);
    printSummary(races);
}

void raceOnTheCorpus(const Settings& /*settings*/) {
    if (const std::filesystem::path corpus = test::referenceFile("corpus"); exists(corpus)) {
        raceToulbar2({.models = corpus});
    } else {
        fmt::print("\nLeft out: the public data is not beside the checkout.\n");
    }
}

/// By the clock, so the machine must be idle.
void compareThreads(const Settings& settings) {
    constexpr double substantial = 0.5;
    const QTemporaryDir scratch;
    std::vector<std::vector<std::string>> rows{{"Model", "One thread, s", "Two, s", "Ratio"}};
    std::vector<double> ratios;
    for (const auto& [entrant, one, none] : runOurselves(settings, scratch.path().toStdString())) {
        if (one.finished && one.clockSeconds > substantial) {
            const Timing two = timeOwnProcess(entrant.files, searchLimit, 2);
            ratios.push_back(one.clockSeconds / two.clockSeconds);
            rows.push_back({entrant.name, fmt::format("{:.2f}", one.clockSeconds),
                            fmt::format("{:.2f}", two.clockSeconds),
                            fmt::format("{:.2f}", ratios.back())});
        }
    }
    printTable(rows);
    printMean("One thread / two, on searches of over half a second", ratios);
}

const bool exactRacesRegistered = registerSuite("exact", raceToulbar2) &&
                                  registerSuite("corpus", raceOnTheCorpus) &&
                                  registerSuite("threads", compareThreads);

} // namespace
} // namespace tightrope::bench
