#include <tightrope/structured/unused_names.h>

#include <algorithm>

namespace tightrope {

Encoding withoutUnusedNames(Encoding encoding, std::span<const double> weights) {
    ColumnMap& map = encoding.nodes;
    // Scaling to unit length counts every known feature, whatever its weight.
    if (encoding.kind != DataKind::Sequences || map.unitLength) {
        return encoding;
    }
    for (std::size_t input = 0; input < map.names.size(); ++input) {
        // The weights run input by input, with one for each label.
        const auto own = weights.first(std::min(encoding.labelNames.size(), weights.size()));
        weights = weights.subspan(own.size());
        std::string& name = map.names[input];
        // Every sentence has a start, so any new text matches at least that name.
        if (std::ranges::count(own, 0.0) == std::ssize(own) && !name.ends_with("=<start>")) {
            name.clear();
        }
        // A mean serves to standardise, or to fill in a missing value, which a word never is.
        const bool word = encoding.words && !name.starts_with("given ");
        if (name.empty() || (word && map.factors.empty())) {
            map.means[input] = 0;
        }
    }
    return encoding;
}

} // namespace tightrope
