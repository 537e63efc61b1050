#include "scenes/parts/part_files.h"

#include "collision/base/parallel.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/step.h"
#include "scenes/parts/names.h"
#include "scenes/parts/placement.h"
#include "scenes/parts/review.h"
#include "scenes/parts/side_files.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace carom::inline parts {
namespace {

constexpr std::string_view format_names = "STL, OBJ, PLY, XYZ, 3MF, glTF, GLB or STEP";

struct MeshFormat {
    std::string_view extension;
    PartModel (*read)(PartInput&);
};

constexpr MeshFormat mesh_formats[] = {{".stl", read_stl}, {".obj", read_obj},   {".ply", read_ply}, {".xyz", read_xyz},
                                       {".3mf", read_3mf}, {".gltf", read_gltf}, {".glb", read_gltf}};

const MeshFormat* find_format(const std::string& path) {
    const std::string extension = lowercase_extension(path);
    for (const MeshFormat& format : mesh_formats)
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

/// Adds the files that it goes on to read to `referred`.
PartInput open_input(const std::string& path, std::set<std::string>& referred) {
    PartInput input{printable(path), read_file(path, part_limits::file_bytes),
                    [&referred, folder = parent_folder(path)](const std::string& written) {
                        const std::string beside = find_side_file(folder, written);
                        referred.insert(canonical_path(beside));
                        return read_file(beside, part_limits::file_bytes);
                    }};
    if (input.bytes.empty())
        input.fail("the file is empty");
    if (input.bytes.starts_with("version https://git-lfs"))
        input.fail("this is a Git LFS pointer, not the part itself: run 'git lfs pull'");
    return input;
}

/// Reads files side by side, keeping count of the limits and the progress of them all.
class PartLoader {
public:
    PartLoader(const PartOptions& options, Progress& progress, std::size_t file_count)
        : options_{options}, progress_{progress}, file_count_{file_count} {}

    LoadedParts load(const std::string& path, std::set<std::string>& referred) {
        double reported = 0;
        const auto report = [&](double share) {
            const std::lock_guard lock{mutex_};
            files_done_ += share - reported;
            reported = share;
            progress_.report(std::min(1.0, files_done_ / static_cast<double>(file_count_)));
        };
        report(0);
        PartInput input = open_input(path, referred);
        const MeshFormat* format = find_format(path);
        PartModel model = format ? format->read(input) : read_step(input, options_.tolerance, report);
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
    std::vector<std::set<std::string>> referred(files.size());
    std::vector<std::exception_ptr> failures(files.size());
    std::atomic<std::size_t> failed{files.size()};
    parallel_for(files.size(), [&](std::size_t i) {
        try {
            if (i < failed)
                each[i] = loader.load(files[i], referred[i]);
        } catch (const Error&) {
            failures[i] = std::current_exception();
            failed = i;
        } catch (const std::bad_alloc&) {
            failures[i] = std::make_exception_ptr(Error{printable(files[i]) + ": not enough memory to read it"});
            failed = i;
        }
    });

    // A folder that holds an assembly and the files that it refers to gives each part once, in its place.
    std::set<std::string> within_others;
    for (std::set<std::string>& names : referred)
        within_others.merge(names);
    LoadedParts loaded;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (failures[i])
            std::rethrow_exception(failures[i]);
        if (is_step_file(files[i]) && within_others.contains(canonical_path(files[i])))
            continue;
        move_onto(loaded.parts, each[i].parts);
        move_onto(loaded.sources, each[i].sources);
        move_onto(loaded.warnings, each[i].warnings);
    }
    if (loaded.parts.empty())
        throw Error{printable(files[0]) + ": it refers to itself"};
    make_names_unique(loaded);
    review_parts(loaded, options);
    watched.report(1);
    return loaded;
}

TriangleMesh merged_mesh(const LoadedParts& loaded) {
    if (loaded.parts.size() == 1)
        return loaded.parts[0].mesh;
    TriangleMesh whole;
    for (const Part& part : loaded.parts) {
        const auto first = static_cast<std::uint32_t>(whole.vertices.size());
        whole.vertices.insert(whole.vertices.end(), part.mesh.vertices.begin(), part.mesh.vertices.end());
        for (const auto& [a, b, c] : part.mesh.triangles)
            whole.triangles.push_back({first + a, first + b, first + c});
    }
    // Groups that are open one by one, such as one for each material, may close one another.
    repair(whole);
    return whole;
}

TriangleMesh load_mesh(const std::string& path) {
    return merged_mesh(load_parts({path}, {.assembled = false}));
}

bool is_part_file(const std::string& path) {
    return find_format(path) != nullptr || is_step_file(path);
}

std::vector<std::string> part_file_extensions() {
    std::vector<std::string> extensions{std::begin(step_extensions), std::end(step_extensions)};
    for (const MeshFormat& format : mesh_formats)
        extensions.emplace_back(format.extension);
    return extensions;
}

Vec3 usual_up_axis(const std::string& path) {
    const std::string extension = lowercase_extension(path);
    return extension == ".stl" || extension == ".3mf" || is_step_file(path) ? Vec3{0, 0, 1} : Vec3{0, 1, 0};
}

} // namespace carom::inline parts
