#include "app/assembly/assembly_files.h"

#include "app/assembly/fit/fit_bench.h"
#include "app/assembly/parts/assembly_bench.h"
#include "scenes/io/paths.h"

namespace carom::inline assembly {
namespace {

/// Files that end with an open scan are components and their shell, as they are for `carom fit`.
bool ends_with_scan(const std::vector<std::string>& paths) {
    const std::string extension = lowercase_extension(paths.back());
    return paths.size() > 1 && (extension == ".ply" || extension == ".xyz") && !is_closed(load_mesh(paths.back()));
}

} // namespace

std::vector<std::string> AssemblyFiles::inputs() const {
    std::vector<std::string> files = bench_ ? bench_->inputs() : std::vector<std::string>{};
    files.push_back(path());
    return files;
}

bool AssemblyFiles::opening() const {
    return shell().jobs.running(reading_job());
}

void AssemblyFiles::open_fit(const std::vector<std::string>& files) {
    after_saving([this, files] { start(reading_of(files), true); });
}

WorkerGl& AssemblyFiles::worker_context() {
    if (!gl_)
        gl_ = std::make_unique<WorkerGl>();
    return *gl_;
}

void AssemblyFiles::start(const Reading& reading, bool as_fit) {
    shell().jobs.start(reading_job(), [this, reading, as_fit](Progress& progress) -> Jobs::Finish {
        const std::vector<std::string>& sources = reading.sources;
        const bool is_scene = sources.size() == 1 && lowercase_extension(reading.file()) == ".toml";
        const std::string text = is_scene ? read_document(reading.file()) : "";
        std::function<std::unique_ptr<Bench>()> make;
        if (as_fit || (sources.size() == 1 && is_fit_scene(reading.file())) || ends_with_scan(sources)) {
            const auto loaded = load_fit(
                is_scene ? parse_fit(text, reading.place(), progress) : carom::open_fit(sources, progress), progress);
            make = [this, loaded] { return make_fit_bench(shell(), loaded); };
        } else {
            const auto loaded = load_assembly(is_scene ? parse_assembly(text, reading.place(), std::nullopt, progress)
                                                       : open_assembly(sources, std::nullopt, progress),
                                              progress);
            make = [this, loaded] {
                return make_assembly_bench(shell(), loaded, worker_context(),
                                           [this](const std::vector<std::string>& files) { open_fit(files); });
            };
        }
        const auto digest = is_scene ? std::optional(WatchedFile::digest_of(text)) : std::nullopt;
        const auto adopt = [this, reading, make, digest] {
            if (reading.purpose == Reading::Purpose::reload)
                shell().messages.dismiss_all();
            const std::unique_ptr<Bench> last = std::exchange(bench_, make());
            if (reading.purpose == Reading::Purpose::reload)
                bench_->set_camera(last->camera());
            opened(reading, digest);
        };
        return [this, reading, adopt] { accept(reading, adopt); };
    });
}

void AssemblyFiles::compose(const std::string& path, const Composed& done) {
    done(bench_->scene_text(path), [this] { bench_->mark_saved(); });
}

} // namespace carom::inline assembly
