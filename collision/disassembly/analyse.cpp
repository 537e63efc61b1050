#include "collision/disassembly/analyse.h"

#include "collision/base/parallel.h"
#include "collision/disassembly/order.h"
#include "collision/interference/camera.h"
#include "collision/interference/choices.h"
#include "collision/interference/directions.h"
#include "collision/interference/exact_matrix.h"
#include "collision/interference/paper_method.h"
#include "collision/interference/resting_pairs.h"
#include "collision/interference/tolerance.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace carom::inline interference {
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
          members_(parts_in(units_)), candidates_(parts.size()) {}

    AssemblyAnalysis run() && {
        const auto start = std::chrono::steady_clock::now();
        const auto elapsed = [&] {
            return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        };
        choose_method();
        if (!options_.tolerance)
            errors_ = surface_errors(parts_);
        result_.tolerance = options_.tolerance ? *options_.tolerance : default_tolerance(parts_, errors_);
        check_tolerance(parts_, result_.tolerance);
        if (!is_paper())
            prepare_parts();
        add_axes();
        result_.seconds = elapsed();

        if (is_paper())
            prepare_parts();
        progress_.begin("Measuring overlaps");
        const std::vector<RestingPair> pairs =
            find_resting_pairs({prepared_, members_, errors_, result_.tolerance, options_.fastenings,
                                [&](int a, int b) { return collide_every_way(a, b); }},
                               progress_);
        list_overlaps_and_suggestions(pairs);
        if (!options_.tolerance && !is_paper())
            hold_engaged(pairs);
        progress_.begin("Sliding along further directions");
        for (const Vec3& direction : options_.directions)
            matrix_along(normalize(direction), DirectionSource::user);
        for (const Fastening& fastening : options_.fastenings)
            for (const RestingPair& pair : pairs)
                if (fastening.joins(pair.first, pair.second))
                    release(fastening, pair);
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
        hold(matrix);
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

    bool collide_every_way(int first, int second) const {
        return std::ranges::all_of(result_.matrices, [&](const InterferenceMatrix& matrix) {
            return matrix.at(first, second) == Interference::collision;
        });
    }

    void list_overlaps_and_suggestions(std::span<const RestingPair> pairs) {
        for (const RestingPair& pair : pairs) {
            if (pair.overlap)
                result_.overlaps.push_back(*pair.overlap);
            if (pair.coarse_hole)
                result_.notes.push_back(fmt::format("'{}' overlaps '{}' in a hole of fewer than eight sides. If that "
                                                    "hole is meant to be round, mesh it finer.",
                                                    parts_[pair.first + pair.second - *pair.coarse_hole].name,
                                                    parts_[*pair.coarse_hole].name));
            const auto declares = [&](const Fastening& fastening) { return fastening.joins(pair.first, pair.second); };
            if (const std::optional<Engagement>& found = pair.engagement;
                found && found->all_round && found->opens() && std::ranges::none_of(options_.fastenings, declares))
                result_.suggested_fastenings.push_back({pair.first, pair.second, found->kind, found->axis});
        }
    }

    /// Keeps a default tolerance from swallowing a thread or press fit. It is lowered for the finest thread, as far as
    /// the facets of the other parts allow, and engaged parts block each other even where that is not far enough.
    void hold_engaged(std::span<const RestingPair> pairs) {
        double finest = infinity;
        for (const RestingPair& pair : pairs) {
            if (!pair.engagement || !pair.engagement->all_round)
                continue;
            held_.emplace_back(pair.first, pair.second);
            if (pair.engagement->kind == FasteningKind::thread && pair.engagement->depth < 2 * result_.tolerance)
                finest = std::min(finest, pair.engagement->depth);
        }
        if (const double finer = default_tolerance(parts_, errors_, finest); finer < result_.tolerance) {
            result_.tolerance = finer;
            result_.matrices.clear();
            result_.settled_by_images = 0;
            add_axes();
        }
        for (InterferenceMatrix& matrix : result_.matrices)
            hold(matrix);
    }

    void hold(InterferenceMatrix& matrix) const {
        for (const auto& [first, second] : held_)
            matrix.at(first, second) = matrix.at(second, first) = Interference::collision;
    }

    /// Turns the collision of a declared fastening into a contact, in the ways in which nothing else stands between
    /// them.
    void release(Fastening fastening, const RestingPair& pair) {
        const std::size_t index = matrix_along(pair.axis, DirectionSource::fastening);
        fastening.axis = result_.matrices[index].direction;
        for (std::size_t way = 0; way < 2; ++way) {
            InterferenceMatrix &matrix = result_.matrices[index + way], &opposite = result_.matrices[index + 1 - way];
            if (pair.engagement && pair.engagement->open.at(dot(matrix.direction, pair.axis) > 0 ? 0 : 1))
                matrix.at(pair.first, pair.second) = opposite.at(pair.second, pair.first) = Interference::contact;
        }
        result_.fastenings.push_back(fastening);
        if (pair.overlap && !pair.overlap->fastened)
            result_.notes.push_back(fmt::format(
                pair.engagement ? fmt::runtime("'{}' and '{}' also overlap outside their {}.")
                                : fmt::runtime("'{}' and '{}' overlap too deeply or in the wrong shape for a {}."),
                parts_[fastening.first].name, parts_[fastening.second].name,
                fastening.kind == FasteningKind::thread ? "thread" : "press fit"));
    }

    std::vector<CandidateAxis> untried_axes(std::span<const int> group) {
        parallel_for(group.size(), [&](std::size_t k) {
            if (candidates_[group[k]].empty())
                candidates_[group[k]] = candidate_axes(parts_[group[k]].mesh);
        });
        std::vector<CandidateAxis> main, others;
        for (const int part : group)
            for (std::size_t rank = 0; rank < candidates_[part].size(); ++rank)
                if (index_of_line(candidates_[part][rank].direction) == result_.matrices.size())
                    (rank == 0 ? main : others).push_back(candidates_[part][rank]);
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
        for (const CandidateAxis& candidate : untried_axes(group)) {
            if (can_split(stuck, held_, prepared_, candidate.direction, result_.tolerance, progress_)) {
                matrix_along(candidate.direction, DirectionSource::found);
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
    std::vector<SurfaceError> errors_;      ///< Empty if a tolerance was given.
    std::vector<std::pair<int, int>> held_; ///< Pairs that collide every way, whatever the tolerance.
    std::vector<std::vector<CandidateAxis>> candidates_;
    AssemblyAnalysis result_;
};

} // namespace

AssemblyAnalysis analyse_assembly(std::span<const Part> parts, const AssemblyOptions& options,
                                  InterferenceCamera* camera, Progress& progress, PathFinder* /*paths*/) {
    check_options(parts, options);
    return Analyser{parts, options, camera, progress}.run();
}

} // namespace carom::inline interference
