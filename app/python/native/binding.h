#pragma once

#include <tightrope/core/run_control.h>
#include <tightrope/experiment/project/project.h>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <span>

/// The private half of the Python module. The half in Python checks every argument, indices
/// included, and names the one that is wrong. Results go back as JSON or as raw bytes.
namespace tightrope::python {

namespace py = pybind11;

/// A contiguous numpy array, borrowed for one call. It comes through the buffer protocol, so one
/// build serves every version of numpy.
template <class Item>
struct Array : std::span<Item> {};
using Ints = Array<const int>;
using Doubles = Array<const double>;

template <class Items>
py::bytearray bytesOf(const Items& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(items[0])};
}

/// Python refuses text that is not UTF-8, as a file's name may be.
std::vector<std::string> printableAll(std::vector<std::string> messages);

/// A model that is copied on writing. Whoever releases the GIL works on a snapshot, so another
/// thread may edit the model meanwhile.
class Graph {
public:
    explicit Graph(FactorGraph graph = {})
        : graph_(std::make_shared<FactorGraph>(std::move(graph))) {}

    const FactorGraph* operator->() const { return graph_.get(); }
    /// Take and drop it while holding the GIL.
    std::shared_ptr<const FactorGraph> snapshot() const { return graph_; }
    FactorGraph& edit() {
        if (graph_.use_count() > 1) {
            graph_ = std::make_shared<FactorGraph>(*graph_);
        }
        return *graph_;
    }

private:
    std::shared_ptr<FactorGraph> graph_;
};

/// The threads, or 0 for every core, and the seconds.
using Limits = std::pair<int, std::optional<double>>;

/// Runs `work` without the GIL. If a signal's handler raises, as that of Ctrl-C does, the work is
/// stopped and the exception passed on.
void runStoppably(const Limits& limits, const std::function<void(const RunControl&)>& work);

/// For pickling: the parts of a project's file, by item and name.
py::dict partsOf(const Project& project);
Project projectOf(const py::dict& parts);

void bindGraphs(py::module_& module);
void bindSolving(py::module_& module);
void bindLearning(py::module_& module);

} // namespace tightrope::python

template <class Item>
struct pybind11::detail::type_caster<tightrope::python::Array<Item>> {
    PYBIND11_TYPE_CASTER(tightrope::python::Array<Item>, const_name("ndarray"));

    bool load(handle source, bool /*convert*/) {
        if (PyObject_CheckBuffer(source.ptr()) == 0) {
            return false;
        }
        held_ = reinterpret_borrow<buffer>(source).request(!std::is_const_v<Item>);
        value = {{static_cast<Item*>(held_.ptr), static_cast<std::size_t>(held_.size)}};
        return held_.format == format_descriptor<std::remove_const_t<Item>>::format() &&
               PyBuffer_IsContiguous(held_.view(), 'C') != 0;
    }

private:
    buffer_info held_;
};
