#pragma once

#include <string>
#include <vector>

namespace tightrope::bench {

/// The chance with which each simulated bound may fail.
inline constexpr double simulatedDelta = 0.05;

/// Counts how often bounds lie under what they bound. A control is a bound that was broken on
/// purpose: that it fails too often shows that the simulation could catch a real fault.
class Coverage {
public:
    void addBound(const std::string& setting, const std::string& name, double bound, double truth);
    void addControl(const std::string& setting, const std::string& name, double bound,
                    double truth);
    /// Prints the table. False if a bound failed too often, or a control did not.
    bool report() const;

private:
    struct Row {
        std::string setting;
        std::string name;
        bool control = false;
        int trials = 0;
        int failures = 0;
        double bounds = 0;
        double truths = 0;
    };

    void add(const Row& wanted, double bound, double truth);

    std::vector<Row> rows_;
};

/// Coin tosses, on which the formulas are nearly tight and the truth is known.
void simulateCoins(Coverage& coverage);
/// Whole runs and certificates, against a large fresh sample.
void simulateRuns(Coverage& coverage);

} // namespace tightrope::bench
