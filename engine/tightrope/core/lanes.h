#pragma once

// Marks a function whose loops gain from wide vectors. Sums, products and maxima round alike at any
// width, so choosing one at run time changes no result. The thread sanitizer cannot start a program
// that chooses at load time.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define TIGHTROPE_WIDEST __attribute__((target_clones("avx2", "default")))
#else
#define TIGHTROPE_WIDEST
#endif

namespace tightrope {

inline constexpr int lanes = 4;
/// Pass these by reference: by value, their calling convention would depend on the instruction set.
using Lanes [[gnu::vector_size(lanes * sizeof(double))]] = double;

} // namespace tightrope
