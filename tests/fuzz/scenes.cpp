#include "scenes/format/recording_file.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/input_file.h"
#include "tests/fuzz/targets.h"

#include <carom/error.h>

#include <optional>

namespace carom {
namespace {

/// Whatever is read must be written as text that reads back, and is then written in the same way.
template <class Document>
bool round_trip(std::string_view bytes, Document (*parse)(std::string_view, const std::string&, const ReadOptions&),
                std::string (*write)(const Document&, const std::string&)) {
    const std::string name = "input";
    const ReadOptions options{.allow_files = false};
    std::optional<Document> document;
    try {
        document = parse(decode_text(std::string{bytes}), name, options);
    } catch (const Error& error) {
        must_hold(std::string_view{error.what()}.starts_with(name + ":"), "a refusal names the file");
        return false;
    }
    const std::string text = write(*document, "");
    must_hold(write(parse(text, name, options), "") == text, "a saved file reads back the same");
    return true;
}

} // namespace

bool fuzz_scene(std::string_view bytes) {
    return round_trip(bytes, parse_scene, scene_text);
}

bool fuzz_recording(std::string_view bytes) {
    return round_trip(bytes, parse_recording, recording_text);
}

} // namespace carom
