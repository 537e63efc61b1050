#include "scenes/parts/part_files.h"

#include "collision/base/parallel.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/step.h"
#include "scenes/parts/limits.h"
#include "scenes/parts/placement.h"
#include "scenes/parts/review.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace carom {
namespace {

constexpr std::string_view format_names = "STL, OBJ, PLY, XYZ, 3MF, glTF, GLB or STEP";

struct PartFormat {
    std::string_view extension;
    PartModel (*read)(PartInput&); ///< Null for STEP, which needs more than the file.
};

constexpr PartFormat part_formats[] = {{".stl", read_stl},  {".obj", read_obj}, {".ply", read_ply},
                                       {".xyz", read_xyz},  {".3mf", read_3mf}, {".gltf", read_gltf},
                                       {".glb", read_gltf}, {".step", nullptr}, {".stp", nullptr}};

const PartFormat* find_format(const std::string& path) {
    const std::string extension = lowercase_extension(path);
    for (const PartFormat& format : part_formats)
        if (format.extension == extension)
            return &format;
    return nullptr;
}

std::vector<std::string> find_files(const std::vector<std::string>& paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        if (!is_folder(path)) {
            if (!is_part_file(path))
                throw Error{path_exists(path) ? fmt::format("{}: not a part file ({})", printable(path), format_names)
                                              : fmt::format("{}: no such file or folder", printable(path))};
            files.push_back(path);
            continue;
        }
        const std::size_t before = files.size();
        for (const std::string& entry : list_folder(path)) {
            // macOS leaves "._gear.stl" beside a file that it copies, and Windows programs lock with "~$gear.step".
            const std::string name = file_name(entry);
            if (is_part_file(entry) && !name.starts_with('.') && !name.starts_with("~$") && !is_folder(entry))
                files.push_back(entry);
        }
        if (files.size() == before)
            throw Error{fmt::format("{}: no {} files directly in this folder", printable(path), format_names)};
    }
    if (files.empty())
        throw Error{"no part files were given"};
    return files;
}

PartInput open_input(const std::string& path) {
    PartInput input{printable(path), read_file(path, part_limits::file_bytes),
                    [folder = parent_folder(path)](const std::string& written) {
                        const std::string beside = resolve_path(folder, written);
                        // Opening a pipe could wait for ever.
                        if (path_exists(beside) && !is_regular_file(beside))
                            throw Error{printable(beside) + ": not a file"};
                        return read_file(beside, part_limits::file_bytes);
                    }};
    if (input.bytes.empty())
        input.fail("the file is empty");
    if (input.bytes.starts_with("version https://git-lfs"))
        input.fail("this is a Git LFS pointer, not the part itself: run 'git lfs pull'");
    return input;
}

/// Mesh exporters write their own name, or "default", into a file of one part, so there the file's name serves better.
void name_parts(LoadedParts& loaded, const std::string& path) {
    for (std::size_t i = 0; i < loaded.parts.size(); ++i) {
        std::string& name = loaded.parts[i].name;
        const bool alone = loaded.parts.size() == 1 && !loaded.sources[i].in_millimetres;
        if (alone || trim(name).empty())
            name = file_stem(path);
        name = printable(shortened(trim(name), part_limits::name_characters));
        loaded.sources[i].file = path;
    }
}

void make_names_unique(std::vector<Part>& parts) {
    std::map<std::string, int> uses;
    for (const Part& part : parts)
        uses[part.name] = 0;
    for (Part& part : parts) {
        int& count = uses[part.name];
        if (++count == 1)
            continue;
        while (uses.contains(fmt::format("{} ({})", part.name, count)))
            ++count;
        part.name = fmt::format("{} ({})", part.name, count);
    }
}

/// Reads files side by side, keeping count of the limits and the progress of them all.
class PartLoader {
public:
    PartLoader(const PartOptions& options, Progress& progress, std::size_t file_count)
        : options_{options}, progress_{progress}, file_count_{file_count} {}

    LoadedParts load(const std::string& path) {
        double reported = 0;
        const auto report = [&](double share) {
            const std::lock_guard lock{mutex_};
            files_done_ += share - reported;
            reported = share;
            progress_.report(std::min(1.0, files_done_ / static_cast<double>(file_count_)));
        };
        report(0);
        PartInput input = open_input(path);
        const auto read = find_format(path)->read;
        PartModel model = read ? read(input) : read_step(input, options_.tolerance, report);
        std::string{}.swap(input.bytes);
        {
            const std::lock_guard lock{mutex_};
            counts_.add(model, input);
        }
        LoadedParts loaded = place_parts(std::move(model), input);
        name_parts(loaded, path);
        report(1);
        return loaded;
    }

private:
    const PartOptions& options_;
    Progress& progress_;
    const std::size_t file_count_;
    std::mutex mutex_;
    PartCounts counts_;
    double files_done_ = 0;
};

template <class Item>
void move_onto(std::vector<Item>& to, std::vector<Item>& from) {
    std::move(from.begin(), from.end(), std::back_inserter(to));
}

} // namespace

LoadedParts load_parts(const std::vector<std::string>& paths, const PartOptions& options, Progress* progress) {
    Progress unwatched;
    Progress& watched = progress ? *progress : unwatched;
    watched.begin("Reading parts");
    const std::vector<std::string> files = find_files(paths);

    // Whichever thread fails first, the failure to report is that of the first bad file.
    PartLoader loader{options, watched, files.size()};
    std::vector<LoadedParts> each(files.size());
    std::vector<std::exception_ptr> failures(files.size());
    std::atomic<std::size_t> failed{files.size()};
    parallel_for(files.size(), [&](std::size_t i) {
        try {
            if (i < failed)
                each[i] = loader.load(files[i]);
        } catch (const Error&) {
            failures[i] = std::current_exception();
            failed = i;
        } catch (const std::bad_alloc&) {
            failures[i] = std::make_exception_ptr(Error{printable(files[i]) + ": not enough memory to read it"});
            failed = i;
        }
    });

    LoadedParts loaded;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (failures[i])
            std::rethrow_exception(failures[i]);
        move_onto(loaded.parts, each[i].parts);
        move_onto(loaded.sources, each[i].sources);
        move_onto(loaded.warnings, each[i].warnings);
    }
    make_names_unique(loaded.parts);
    review_parts(loaded, options);
    watched.report(1);
    return loaded;
}

TriangleMesh load_mesh(const std::string& path) {
    LoadedParts loaded = load_parts({path}, {.assembled = false});
    if (loaded.parts.size() == 1)
        return std::move(loaded.parts[0].mesh);
    TriangleMesh whole;
    for (Part& part : loaded.parts) {
        const auto first = static_cast<std::uint32_t>(whole.vertices.size());
        move_onto(whole.vertices, part.mesh.vertices);
        for (const auto& [a, b, c] : part.mesh.triangles)
            whole.triangles.push_back({first + a, first + b, first + c});
    }
    // Groups that are open one by one, such as one for each material, may close one another.
    repair(whole);
    return whole;
}

bool is_part_file(const std::string& path) {
    return find_format(path) != nullptr;
}

} // namespace carom
