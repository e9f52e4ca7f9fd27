#include <tightrope/core/parallel.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace tightrope {

void parallelFor(int count, int threads, const std::function<void(int index, int worker)>& body) {
    std::atomic<int> next = 0;
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    const auto work = [&](int worker) {
        try {
            for (int index = next++; index < count && !failed; index = next++) {
                body(index, worker);
            }
        } catch (...) {
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (int worker = 1; worker < std::min(threads, count); ++worker) {
            try {
                helpers.emplace_back(work, worker);
            } catch (const std::system_error&) {
                break; // Fewer threads give the same result.
            }
        }
        work(0);
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace tightrope
