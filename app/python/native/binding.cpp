#include "app/python/native/binding.h"

#include <tightrope/core/error.h>
#include <tightrope/core/terminal_text.h>
#include <tightrope/core/version.h>
#include <tightrope/experiment/project/parts.h>

#include <future>

namespace tightrope::python {
namespace {

bool isMainThread() {
    const py::object main = py::module_::import("threading").attr("main_thread")();
    return main.attr("ident").cast<unsigned long>() == PyThread_get_thread_ident();
}

bool endsSoon(const std::future<void>& work) {
    const py::gil_scoped_release released;
    return work.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void raiseInPython(std::exception_ptr thrown) {
    try {
        if (thrown) {
            std::rethrow_exception(thrown);
        }
    } catch (const Error& error) {
        PyErr_SetString(error.kind() == Error::Kind::BadInput ? PyExc_ValueError
                                                              : PyExc_RuntimeError,
                        printable(error.what()).c_str());
    }
}

} // namespace

std::vector<std::string> printableAll(std::vector<std::string> messages) {
    for (std::string& message : messages) {
        message = printable(message);
    }
    return messages;
}

void runStoppably(const Limits& limits, const std::function<void(const RunControl&)>& work) {
    const auto& [threads, seconds] = limits;
    const std::stop_source interrupt;
    RunControl control{.stop = interrupt.get_token(), .threads = threads};
    if (seconds) {
        control = control.within(*seconds);
    }
    // Python handles signals only on its main thread, which must therefore stay free to look.
    if (!isMainThread()) {
        const py::gil_scoped_release released;
        work(control);
        return;
    }
    std::future<void> done = std::async(std::launch::async, [&] { work(control); });
    while (!endsSoon(done)) {
        if (PyErr_CheckSignals() != 0) {
            interrupt.request_stop();
            {
                const py::gil_scoped_release released;
                done.wait();
            }
            throw py::error_already_set();
        }
    }
    done.get();
}

py::dict partsOf(const Project& project) {
    py::dict parts;
    forEachPart(project, {}, [&](const PartKey& key, const auto& /*source*/, const auto& encode) {
        parts[py::cast(key)] = py::bytes(encode());
    });
    return parts;
}

Project projectOf(const py::dict& parts) {
    PartSource source{.file = "the pickle", .read = [&parts](const PartKey& key) {
                          return parts[py::cast(key)].cast<std::string>();
                      }};
    for (const auto& [key, bytes] : parts) {
        source.keys.insert(key.cast<PartKey>());
    }
    return projectFromParts(source);
}

PYBIND11_MODULE(_native, module) {
    py::register_local_exception_translator(raiseInPython);
    module.attr("version") = version();
    bindGraphs(module);
    bindSolving(module);
    bindLearning(module);
}

} // namespace tightrope::python
