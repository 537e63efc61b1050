#include "python/binding/binding.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/text.h"

#include <carom/progress.h>

namespace carom::python {

py::list to_python(std::span<const std::string> texts) {
    return list_of(texts, valid_utf8);
}

namespace {

/// The library's messages name the command line's options. Here those are arguments.
std::string naming_arguments(std::string message) {
    for (const std::string option : {"every", "duration", "threads", "clearance", "zoom", "fov", "friction"})
        if (message.starts_with("--" + option + " "))
            return message.substr(2);
    using Words = std::pair<std::string_view, std::string_view>;
    for (const auto& [option, argument] : {Words{"--search-effort must", "search_effort must"},
                                           Words{"--view and --eye", "view and eye"}, Words{" (--set ", " ("}})
        if (const std::size_t at = message.find(option); at != std::string::npos)
            return message.replace(at, option.size(), argument);
    return message;
}

} // namespace
} // namespace carom::python

PYBIND11_MODULE(_core, module) {
    using namespace carom;
    using namespace carom::python;
    module.doc() = "The compiled part of Carom. Use the package `carom`.";
    module.attr("version") = CAROM_VERSION;

    // It is never freed, since the translator may be called until the process ends.
    static const py::handle error = PyErr_NewExceptionWithDoc(
        "carom.Error", "Bad input, or a run that cannot go on. The message is that of the command line.", nullptr,
        nullptr);
    module.attr("Error") = error;
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        const auto raise = [](const std::string& message) {
            PyErr_SetString(error.ptr(), valid_utf8(message).c_str());
        };
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const ScriptNeedsConsent& question) {
            raise(std::string{question.what()} + "\nIf you trust the scene with that file, name it in allow_scripts.");
        } catch (const Error& failure) {
            raise(naming_arguments(failure.what()));
        }
    });

    py::class_<Block>(module, "Block", py::buffer_protocol()).def_buffer([](Block& block) {
        return py::buffer_info{static_cast<std::uint8_t*>(block.data), static_cast<py::ssize_t>(block.bytes)};
    });
    py::class_<Progress>(module, "Progress").def(py::init<>()).def("cancel", &Progress::cancel);

    bind_scenes(module);
    bind_parts(module);
    bind_pictures(module);
}
