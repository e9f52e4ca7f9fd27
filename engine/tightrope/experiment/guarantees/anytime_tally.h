#pragma once

#include <tightrope/bounds/catalogue.h>
#include <tightrope/learning/tasks/task.h>

namespace tightrope {

/// The distances that the bound "anytime" has been given so far: of all rows, and of the distinct
/// inputs. If the rows come in a random order, so do the distinct inputs.
class AnytimeTally {
public:
    /// The data must outlive it.
    explicit AnytimeTally(const MappedData& data);

    void add(int example, double distance);
    int examples() const { return examples_; }
    /// The larger of the bounds on the two. `inputs` gives delta.
    BoundReport bound(const BoundInputs& inputs, std::vector<BrokenAssumption> broken) const;

private:
    const Dataset& data_;
    /// The file's first copy of each input stands for it. The first to be read would not do, since
    /// inputs with many copies would then come early.
    std::vector<bool> isFirstCopy_;
    int rows_ = 0; ///< With a weight above 0.
    double weightFactor_ = 1;
    bool weighted_ = false;
    int examples_ = 0;
    ValueCounts all_;
    ValueCounts distinct_;
};

} // namespace tightrope
