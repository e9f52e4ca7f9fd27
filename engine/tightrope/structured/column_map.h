#pragma once

#include <tightrope/structured/dataset.h>

#include <array>

namespace tightrope {

enum class Scaling {
    Standard,
    /// As Standard, but a column that is mostly 0 is not centred, so that rows stay sparse.
    StandardDense,
    Unit,
    None,
};

inline constexpr std::array<std::string_view, 4> scalingNames{"standard", "standard-dense", "unit",
                                                              "none"};

/// How a file's columns become a model's inputs. It is fitted on the training set alone.
struct ColumnMap {
    int sourceCount = 0;            ///< The training data's columns.
    std::vector<int> sources;       ///< Those in use, in order: all, unless most are never set.
    std::vector<std::string> names; ///< Of those in use; empty if they have none.
    std::vector<double> means;      ///< Over the values that are not missing.
    std::vector<double> factors;    ///< 1 / deviation, or 0 if constant; empty unless standardised.
    bool unitLength = false;
    bool filledMissing = false; ///< Whether the training set had missing values.

    int size() const { return static_cast<int>(sources.size()); }
    /// How many inputs are shifted by their mean, and so are not 0 where the file has 0.
    int centredCount() const;
    std::string name(int input) const;
    bool consistent() const;

    static void transfer(const auto& state, auto& map) {
        state("source_count", map.sourceCount);
        state("sources", map.sources);
        state("names", map.names);
        state("means", map.means);
        state("factors", map.factors);
        state("unit_length", map.unitLength);
        state("filled_missing", map.filledMissing);
    }
};

/// `member` picks the rows of the nodes or of the edges, which `columns` describes.
/// Throws Error if standardising would make wide sparse rows too large to hold.
ColumnMap fitColumns(const FeatureColumns& columns, const Dataset& train,
                     FeatureRows Example::* member, Scaling scaling);

/// Applies a ColumnMap to one dataset, whose columns may be in another order.
class RowMapper {
public:
    /// Throws Error if the columns do not match. Sparse data may lack some, or have others.
    RowMapper(const ColumnMap& map, const FeatureColumns& columns, const Dataset& data);

    /// Replaces `inputs` with the row's scaled features, and a constant 1 in column map.size().
    void apply(std::span<const Feature> row, std::vector<Feature>& inputs) const;

    /// -1 for a column that the model does not read.
    int inputOf(int column) const;

private:
    const ColumnMap& map_;
    std::string file_;
    std::vector<int> byName_;         ///< Each column's input or -1; empty if matched by position.
    std::vector<Feature> centred_;    ///< What each centred input is where the file has 0.
    std::vector<int> placeInCentred_; ///< By input, or -1; empty unless standardised.
};

} // namespace tightrope
