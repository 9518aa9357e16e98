// The bare library for Python. Rows cross as the bytes of 32-bit value positions; the package
// turns them into values.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <cstring>
#include <future>
#include <sstream>

#include "tway/convert.hpp"
#include "tway/formats.hpp"
#include "tway/methods.hpp"
#include "tway/verify.hpp"

namespace tway {
namespace {

namespace nb = nanobind;
using nb::literals::operator""_a;

/// Runs `work(cancel)` without the interpreter's lock, on another thread, since only the main one
/// can see Ctrl-C.
template <class Work>
auto interruptibly(const Work& work) {
  std::atomic<bool> cancel = false;
  auto outcome = std::async(std::launch::async, [&] {
    // A thread state that lasts makes each call of a predicate several times as quick.
    const nb::gil_scoped_acquire state;
    const nb::gil_scoped_release unlocked;
    return work(&cancel);
  });
  const auto is_done = [&] {
    const nb::gil_scoped_release unlocked;
    return outcome.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
  };
  while (!is_done()) {
    if (!cancel && PyErr_CheckSignals() != 0) cancel = true;
  }
  if (cancel) throw nb::python_error();
  return outcome.get();
}

Array to_array(const Model& model, const nb::bytes& bytes) {
  std::vector<Value> cells(bytes.size() / sizeof(Value));
  if (!cells.empty()) std::memcpy(cells.data(), bytes.c_str(), cells.size() * sizeof(Value));
  return {model.parameters.size(), std::move(cells)};
}

nb::bytes to_bytes(const Array& rows) {
  return rows.empty() ? nb::bytes("")
                      : nb::bytes(rows[0].data(), rows.size() * rows[0].size_bytes());
}

void add_predicate(Model& model, std::vector<Column> columns, nb::callable accepts,
                   bool takes_partial_rows, std::string name) {
  // The engine copies predicates without the interpreter's lock, which a Python reference needs.
  const auto shared = std::make_shared<nb::callable>(std::move(accepts));
  const auto call = [shared](Row row) {
    const nb::gil_scoped_acquire locked;
    return nb::cast<bool>((*shared)(std::vector(row.begin(), row.end())));
  };
  model.predicates.push_back({.columns = std::move(columns),
                              .accepts = call,
                              .takes_partial_rows = takes_partial_rows,
                              .name = std::move(name)});
}

nb::dict search(const Model& model, const nb::bytes& start, Options options,
                const std::optional<std::string>& algorithm, const std::string& handler) {
  const Array rows = to_array(model, start);
  const Result result = interruptibly([&](const std::atomic<bool>* cancel) {
    options.cancel = cancel;
    return algorithm ? generate(model, Registry().make(*algorithm, handler), options)
                     : shrink(model, rows, options);
  });
  nb::dict answer;
  answer["cells"] = to_bytes(result.rows);
  answer["complete"] = result.complete;
  answer["lower_bound"] = result.stats.lower_bound;
  answer["seconds"] = result.stats.seconds;
  answer["work"] = result.stats.work;
  return answer;
}

nb::dict check(const Model& model, const nb::bytes& cells, std::size_t examples, int threads) {
  const Array rows = to_array(model, cells);
  const Verdict verdict = interruptibly([&](const std::atomic<bool>* cancel) {
    return verify(model, rows, {.max_examples = examples, .threads = threads, .cancel = cancel});
  });
  nb::dict invalid;
  for (const InvalidRow& row : verdict.invalid_rows) invalid[nb::int_(row.row)] = row.reason;
  nb::list missing;
  for (const std::vector<Cell>& tuple : verdict.missing_examples) {
    nb::list pairs;
    for (const Cell cell : tuple) pairs.append(nb::make_tuple(cell.column, cell.value));
    missing.append(pairs);
  }
  nb::dict answer;
  answer["ok"] = verdict.ok();
  answer["covered"] = verdict.covered;
  answer["missing"] = verdict.missing;
  answer["invalid_rows"] = invalid;
  answer["missing_examples"] = missing;
  return answer;
}

void bind_model(nb::module_& module) {
  using Loaded = std::pair<Model, std::vector<std::string>>;
  nb::class_<Model>(module, "Model")
      .def("copy", [](const Model& model) { return model; })
      .def_rw("strength", &Model::strength)
      .def_rw("base_choice", &Model::base_choice)
      .def("parameters",
           [](const Model& model) {
             nb::list parameters;
             for (const Parameter& parameter : model.parameters) {
               std::vector<std::string> values = parameter.values;
               for (const Value value : parameter.negative_values())
                 values[value].insert(0, model.negative_prefix);
               parameters.append(nb::make_tuple(parameter.name, values));
             }
             return parameters;
           })
      .def("add_predicate", add_predicate)
      .def("require",
           [](Model& model, const nb::bytes& cells) {
             for (const Row row : to_array(model, cells)) model.required.push_back(row);
           })
      .def("to_json",
           [](const Model& model) { return write_model(model, ModelFormat::kJson).text; })
      .def("read_rows",
           [](const Model& model, const std::string& path, const std::string& encoding) {
             ParsedArray parsed =
                 parse_array(model, read_source(path, encoding, kMaxArrayGibibytes));
             return std::pair(to_bytes(parsed.rows), std::move(parsed.warnings));
           })
      .def("write_rows", [](const Model& model, const nb::bytes& cells, const std::string& name) {
        const std::optional<ArrayFormat> format = array_format_named(name);
        if (!format) throw Error(Error::Kind::kBadInput, "there is no format '" + name + "'");
        std::ostringstream out;
        write_array(out, model, to_array(model, cells), *format);
        return std::move(out).str();
      });
  module.def(
      "load_model",
      [](const std::string& path, const std::string& encoding) {
        LoadedModel loaded = load_model(path, encoding);
        return Loaded(std::move(loaded.model), std::move(loaded.warnings));
      },
      nb::call_guard<nb::gil_scoped_release>());
  module.def("parse_model", [](std::string text) {
    LoadedModel loaded = parse_model({.bytes = std::move(text), .name = "<model>.json"});
    return Loaded(std::move(loaded.model), std::move(loaded.warnings));
  });
}

}  // namespace
}  // namespace tway

NB_MODULE(_tway, module) {
  using namespace tway;
  const nb::exception<Error> error(module, "Error", PyExc_ValueError);
  module.attr("version") = TWAY_VERSION;
  bind_model(module);
  nb::enum_<Device>(module, "Device")
      .value("auto", Device::kAuto)
      .value("cpu", Device::kCpu)
      .value("cuda", Device::kCuda);
  nb::class_<Options>(module, "Options")
      .def(nb::init())
      .def_rw("effort", &Options::effort)
      .def_rw("time", &Options::seconds)
      .def_rw("work", &Options::work)
      .def_rw("target_rows", &Options::target_rows)
      .def_rw("max_rows", &Options::max_rows)
      .def_rw("seed", &Options::seed)
      .def_rw("threads", &Options::threads)
      .def_rw("device", &Options::device)
      .def_rw("memory", &Options::memory);
  module.def("search", search, "model"_a, "start"_a, "options"_a, "algorithm"_a.none(),
             "handler"_a);
  module.def("check", check);
}
