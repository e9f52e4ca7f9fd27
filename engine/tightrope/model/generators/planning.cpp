// Choices under limits: a school's timetable, and what to pack.
#include <tightrope/core/random.h>
#include <tightrope/model/generators/parts.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tightrope::generators {
namespace {

/// Once the list has run out, it starts again with numbers.
std::string nameFrom(std::span<const char* const> names, int index) {
    const auto count = static_cast<int>(names.size());
    return index < count ? names[index]
                         : fmt::format("{} {}", names[index % count], index / count + 1);
}

std::vector<std::string> periodNames(int periods) {
    constexpr std::array days{"Mon", "Tue", "Wed", "Thu", "Fri"};
    const int daily = (periods + 4) / 5;
    std::vector<std::string> names(periods);
    for (int period = 0; period < periods; ++period) {
        names[period] = daily == 1 ? days[period]
                                   : fmt::format("{} {}", days[period / daily], period % daily + 1);
    }
    return names;
}

/// The classes that share their teachers and their laboratories.
class SchoolYear {
public:
    static constexpr std::array subjects{"Maths",   "Biology", "English", "Chemistry", "History",
                                         "Physics", "French",  "Music",   "Geography", "Art"};

    SchoolYear(FactorGraph& graph, int number, int periods)
        : graph_(graph), number_(number), periods_(periods),
          taught_(std::min<int>(periods, subjects.size())), classes_(std::min(periods, 4)),
          labsNeeded_(periods) {}

    int mostLessons() const { return static_cast<int>(taught_.size() * classes_.size()); }

    void addLesson(int index, Random& random) {
        const auto [group, subject] = std::div(index, static_cast<int>(taught_.size()));
        const std::string name = fmt::format("{} {}", className(group), subjects[subject]);
        const int lesson = graph_.addVariable(periods_, name);
        graph_.setStateNames(lesson, periodNames(periods_));
        std::vector<double> liking(periods_);
        std::ranges::generate(liking, [&] { return random.below(10); });
        graph_.setFactorName(graph_.addFactor(std::span(&lesson, 1), liking), "wishes for " + name);
        classes_[group].push_back(lesson);
        taught_[subject].push_back(lesson);
        if (subject == 1 || subject == 3 || subject == 5) {
            sciences_.push_back(lesson);
            // In this period no class and no teacher has a clash, so there is always a timetable.
            ++labsNeeded_[(group + subject) % periods_];
        }
    }

    void addRules() {
        for (int group = 0; group < std::ssize(classes_); ++group) {
            keepApart(classes_[group], "class " + className(group));
        }
        for (int subject = 0; subject < std::ssize(taught_); ++subject) {
            keepApart(taught_[subject],
                      fmt::format("{} teacher of year {}", subjects[subject], number_));
        }
        if (const int labs = std::ranges::max(labsNeeded_); labs < std::ssize(sciences_)) {
            CardinalityRule rule{stateIndices(graph_.stateCountsOf(sciences_))};
            for (int period = 0; period < periods_; ++period) {
                rule.quotas.push_back({period, 0, labs});
            }
            graph_.setFactorName(graph_.addWideFactor(sciences_, std::move(rule)),
                                 fmt::format("laboratories of year {}", number_));
        }
    }

private:
    std::string className(int group) const {
        return fmt::format("Y{}{}", number_, static_cast<char>('a' + group));
    }

    void keepApart(const std::vector<int>& lessons, std::string name) {
        if (lessons.size() > 1) {
            const AllDifferentRule rule{stateIndices(graph_.stateCountsOf(lessons))};
            graph_.setFactorName(graph_.addWideFactor(lessons, rule), std::move(name));
        }
    }

    FactorGraph& graph_;
    int number_;
    int periods_;
    std::vector<std::vector<int>> taught_;  ///< Lessons, by subject.
    std::vector<std::vector<int>> classes_; ///< Lessons, by class.
    std::vector<int> sciences_;
    std::vector<int> labsNeeded_; ///< By period.
};

} // namespace

GeneratedModel timetable(const GeneratorOptions& options) {
    const double states = options.states;
    // A rule holds each lesson's periods once for each period, and its diagrams take more again.
    checkSize(options.size, 2.0 * options.size, options.size * states * (100 + 3 * states));
    GeneratedModel model{{}, std::min<int>(options.states, SchoolYear::subjects.size())};
    Random random(options.seed, Fields);
    for (int number = 1; model.graph.variableCount() < options.size; ++number) {
        SchoolYear year(model.graph, number, options.states);
        for (int index = 0;
             index < year.mostLessons() && model.graph.variableCount() < options.size; ++index) {
            year.addLesson(index, random);
        }
        year.addRules();
    }
    return model;
}

/// Heavy and bulky things are worth more, which is what makes the choice hard.
GeneratedModel knapsack(const GeneratorOptions& options) {
    constexpr std::array things{"tent",   "stove", "rope",    "lantern", "kettle", "blanket",
                                "camera", "boots", "hammock", "radio",   "axe",    "binoculars"};
    constexpr int largest = 9;
    // The two diagrams have a node for each thing and each total.
    checkSize(options.size, options.size, 4.0 * largest * options.size * options.size);
    GeneratedModel model;
    FactorGraph& graph = model.graph;
    Random random(options.seed, Fields);
    std::array<SumRule, 2> limits;
    std::array<int, 2> totals{};
    std::vector<int> all;
    for (int thing = 0; thing < options.size; ++thing) {
        all.push_back(graph.addVariable(2, nameFrom(things, thing)));
        graph.setStateNames(thing, {"leave", "pack"});
        double worth = random.below(largest);
        for (const int limit : {0, 1}) {
            const int amount = 1 + random.below(largest);
            limits[limit].weights.push_back({0, amount});
            totals[limit] += amount;
            worth += amount;
        }
        graph.setFactorName(graph.addFactor({thing}, {0, worth}),
                            "worth of " + graph.variableName(thing));
    }
    for (const int limit : {0, 1}) {
        limits[limit].most = totals[limit] * 2 / 5;
        graph.setFactorName(graph.addWideFactor(all, limits[limit]),
                            limit == 0 ? "weight" : "volume");
    }
    return model;
}

} // namespace tightrope::generators
