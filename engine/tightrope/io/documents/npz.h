#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace tightrope {

/// Builds a NumPy archive, which `numpy.load` reads without pickles.
class NpzWriter {
public:
    /// Row by row. An empty shape is a scalar.
    void add(const std::string& name, std::span<const double> values,
             const std::vector<std::size_t>& shape);
    void add(const std::string& name, std::span<const int> values,
             const std::vector<std::size_t>& shape);
    void add(const std::string& name, std::span<const std::string> texts,
             const std::vector<std::size_t>& shape);

    /// What an array of these takes in memory: NumPy pads each to the longest.
    static double bytesOf(std::span<const std::string> texts);

    std::string finish() &&;

private:
    /// Throws Error if the archive would pass 4 GB.
    void addArray(const std::string& name, std::string_view type,
                  const std::vector<std::size_t>& shape, std::string_view bytes);

    std::string files_;
    std::string directory_;
    int count_ = 0;
};

} // namespace tightrope
