#pragma once

#include <tightrope/core/run_control.h>

namespace tightrope {

/// Lets any thread end one piece of work early, without stopping the caller's other work.
class Interruption {
public:
    /// `caller` must outlive it.
    explicit Interruption(const RunControl& caller)
        : caller_(caller), link_(caller.stop, [this] { request(); }), control_(caller) {
        control_.stop = source_.get_token();
    }

    const RunControl& caller() const { return caller_; }
    /// Stops when the caller's does, or after request().
    const RunControl& control() const { return control_; }
    void request() { source_.request_stop(); }

private:
    const RunControl& caller_;
    std::stop_source source_;
    std::stop_callback<std::function<void()>> link_;
    RunControl control_;
};

} // namespace tightrope
