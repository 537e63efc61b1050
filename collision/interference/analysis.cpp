#include "collision/interference/analysis.h"

#include "collision/base/parallel.h"
#include "collision/interference/camera.h"
#include "collision/interference/choices.h"
#include "collision/interference/directions.h"
#include "collision/interference/disassembly.h"
#include "collision/interference/exact_matrix.h"
#include "collision/interference/fastenings.h"
#include "collision/interference/overlap.h"
#include "collision/interference/paper_method.h"

#include <carom/error.h>

#include <algorithm>
#include <chrono>

namespace carom {
namespace {

/// How many directions are tried on a stuck group before it is given up: the main axis of each part, then the rest.
constexpr std::size_t max_main_trials = 100, max_other_trials = 32;

InterferenceMatrix reversed(const InterferenceMatrix& matrix) {
    InterferenceMatrix result = matrix;
    result.name[0] = '-';
    result.direction = 0.0 - matrix.direction;
    for (int row = 0; row < matrix.size; ++row)
        for (int column = 0; column < matrix.size; ++column)
            result.at(row, column) = matrix.at(column, row);
    return result;
}

/// Lends the parts' meshes to a camera, if there is one, for as long as it lives.
class CameraLoan {
public:
    CameraLoan(InterferenceCamera* camera, std::span<const Part> parts) : camera_(camera) {
        std::vector<const TriangleMesh*> meshes;
        for (const Part& part : parts)
            meshes.push_back(&part.mesh);
        if (camera_ != nullptr)
            camera_->set_meshes(meshes);
    }
    CameraLoan(const CameraLoan&) = delete;
    CameraLoan& operator=(const CameraLoan&) = delete;
    ~CameraLoan() {
        if (camera_ != nullptr)
            camera_->set_meshes({});
    }

private:
    InterferenceCamera* camera_;
};

class Analyser {
public:
    Analyser(std::span<const Part> parts, const AssemblyOptions& options, InterferenceCamera* camera,
             Progress& progress)
        : parts_(parts), options_(options), camera_(options.method == InterferenceMethod::geometric ? nullptr : camera),
          loan_(camera_, parts), progress_(progress), units_(units_of(parts.size(), options)),
          members_(parts_in(units_)), headings_(parts.size()) {}

    AssemblyAnalysis run() && {
        const auto start = std::chrono::steady_clock::now();
        const auto elapsed = [&] {
            return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        };
        choose_method();
        result_.tolerance = options_.tolerance ? *options_.tolerance : default_tolerance(parts_);
        check_tolerance(parts_, result_.tolerance);
        if (!is_paper())
            prepare_parts();
        add_axes();
        result_.seconds = elapsed();

        if (is_paper())
            prepare_parts();
        find_overlaps_and_suggestions();
        progress_.begin("Sliding along further directions");
        for (const Vec3& direction : options_.directions)
            matrix_along(normalize(direction), DirectionSource::user);
        for (const Fastening& fastening : options_.fastenings)
            apply(fastening);
        progress_.begin("Finding an order");
        plan_disassembly(
            result_, parts_, units_, options_.base, [&](std::span<const Unit> stuck) { return find_direction(stuck); },
            progress_);
        result_.total_seconds = elapsed();
        return std::move(result_);
    }

private:
    bool is_paper() const { return result_.method == InterferenceMethod::paper; }

    void choose_method() {
        result_.method = options_.method;
        if (camera_ != nullptr || options_.method == InterferenceMethod::geometric)
            return;
        if (is_paper())
            throw Error{"the paper method needs OpenGL 3.3, which is not available: the geometric method needs none"};
        result_.method = InterferenceMethod::geometric;
        result_.notes.emplace_back("OpenGL is not available, so the geometric method ran. Its results are the same.");
    }

    void prepare_parts() {
        progress_.begin("Preparing parts");
        prepared_.resize(parts_.size());
        std::atomic<std::size_t> done = 0;
        parallel_for(members_.size(), [&](std::size_t k) {
            prepared_[members_[k]] = PreparedPart{parts_[members_[k]].mesh};
            progress_.report(static_cast<double>(++done) / static_cast<double>(members_.size()));
        });
    }

    InterferenceMatrix blank_matrix(std::string name, const Vec3& direction, DirectionSource source) const {
        return {std::move(name), direction, source, static_cast<int>(parts_.size()),
                std::vector(parts_.size() * parts_.size(), Interference::free)};
    }

    void add_matrices(InterferenceMatrix matrix) {
        if (is_paper())
            fill_paper_matrix(matrix, parts_, members_, *camera_, progress_);
        else
            result_.settled_by_images +=
                fill_exact_matrix(matrix, prepared_, members_, result_.tolerance, camera_, progress_);
        result_.matrices.push_back(std::move(matrix));
        result_.matrices.push_back(reversed(result_.matrices.back()));
    }

    void add_axes() {
        constexpr std::array names{"+x", "+y", "+z"};
        constexpr std::array stages{"Sliding along x", "Sliding along y", "Sliding along z"};
        for (int axis = 0; axis < 3; ++axis) {
            progress_.begin(stages.at(axis));
            add_matrices(blank_matrix(names.at(axis), Mat3{1}[axis], DirectionSource::axis));
        }
    }

    /// The first of the two matrices along this line, or the number of matrices if there are none.
    std::size_t index_of_line(const Vec3& direction) const {
        std::size_t index = 0;
        while (index < result_.matrices.size() && !same_line(result_.matrices[index].direction, direction))
            index += 2;
        return index;
    }

    /// The same, making them if need be.
    std::size_t matrix_along(const Vec3& direction, DirectionSource source) {
        const std::size_t index = index_of_line(direction);
        if (index == result_.matrices.size())
            add_matrices(blank_matrix("+d" + std::to_string(index / 2 - 2), direction, source));
        return index;
    }

    /// Parts that overlap collide whichever way they move, and so do parts that are screwed together.
    std::vector<std::pair<int, int>> locked_pairs() const {
        std::vector<std::pair<int, int>> pairs;
        for (const int first : members_)
            for (const int second : members_)
                if (first < second &&
                    std::all_of(result_.matrices.begin(), result_.matrices.end(), [&](const auto& matrix) {
                        return matrix.at(first, second) == Interference::collision;
                    }))
                    pairs.emplace_back(first, second);
        return pairs;
    }

    void find_overlaps_and_suggestions() {
        progress_.begin("Measuring overlaps");
        const std::vector<std::pair<int, int>> pairs = locked_pairs();
        std::vector<std::optional<Overlap>> overlaps(pairs.size());
        std::vector<std::optional<Fastening>> suggestions(pairs.size());
        std::atomic<std::size_t> done = 0;
        parallel_for(pairs.size(), [&](std::size_t k) {
            const int first = pairs[k].first, second = pairs[k].second;
            overlaps[k] = find_overlap(prepared_, first, second, result_.tolerance);
            const bool fastened = std::any_of(options_.fastenings.begin(), options_.fastenings.end(),
                                              [&](const Fastening& declared) { return declared.joins(first, second); });
            if (overlaps[k])
                overlaps[k]->fastened = fastened;
            if (!fastened)
                suggestions[k] = suggest_fastening(prepared_, first, second, overlaps[k], result_.tolerance);
            progress_.report(static_cast<double>(++done) / static_cast<double>(pairs.size()));
        });
        for (std::size_t k = 0; k < pairs.size(); ++k) {
            if (overlaps[k])
                result_.overlaps.push_back(*overlaps[k]);
            if (suggestions[k])
                result_.suggested_fastenings.push_back(*suggestions[k]);
        }
    }

    void apply(Fastening fastening) {
        const PreparedPart &first = prepared_[fastening.first], &second = prepared_[fastening.second];
        if (first.mesh == nullptr || second.mesh == nullptr)
            return;
        const Vec3 axis =
            fastening.axis ? normalize(*fastening.axis) : find_fastening_axis(first, second, result_.tolerance);
        const std::size_t index = matrix_along(axis, DirectionSource::fastening);
        fastening.axis = result_.matrices[index].direction;
        const std::array<bool, 2> open = ways_out(first, second, *fastening.axis, result_.tolerance);
        for (std::size_t way = 0; way < 2; ++way) {
            Interference& entry = result_.matrices[index + way].at(fastening.first, fastening.second);
            if (open.at(way) && entry == Interference::collision)
                entry = result_.matrices[index + 1 - way].at(fastening.second, fastening.first) = Interference::contact;
        }
        result_.fastenings.push_back(fastening);
    }

    std::vector<Heading> untried_headings(std::span<const int> group) {
        parallel_for(group.size(), [&](std::size_t k) {
            if (headings_[group[k]].empty())
                headings_[group[k]] = headings_of(parts_[group[k]].mesh);
        });
        std::vector<Heading> main, others;
        for (const int part : group)
            for (std::size_t rank = 0; rank < headings_[part].size(); ++rank)
                if (index_of_line(headings_[part][rank].direction) == result_.matrices.size())
                    (rank == 0 ? main : others).push_back(headings_[part][rank]);
        main = merged(main);
        others = merged(others);
        main.resize(std::min(main.size(), max_main_trials));
        std::copy_n(others.begin(), std::min(others.size(), max_other_trials), std::back_inserter(main));
        return merged(main);
    }

    bool find_direction(std::span<const Unit> stuck) {
        if (!options_.find_directions || is_paper() || result_.matrices.size() >= 2 * (3 + max_further_directions))
            return false;
        const std::vector<int> group = parts_in(stuck);
        for (const Heading& heading : untried_headings(group)) {
            if (can_split(stuck, prepared_, heading.direction, result_.tolerance, progress_)) {
                matrix_along(heading.direction, DirectionSource::found);
                return true;
            }
        }
        return false;
    }

    std::span<const Part> parts_;
    const AssemblyOptions& options_;
    InterferenceCamera* camera_;
    CameraLoan loan_;
    Progress& progress_;
    std::vector<Unit> units_;
    std::vector<int> members_;
    std::vector<PreparedPart> prepared_;
    std::vector<std::vector<Heading>> headings_;
    AssemblyAnalysis result_;
};

} // namespace

AssemblyAnalysis analyse_assembly(std::span<const Part> parts, const AssemblyOptions& options,
                                  InterferenceCamera* camera, Progress& progress) {
    check_options(parts, options);
    return Analyser{parts, options, camera, progress}.run();
}

} // namespace carom
