#include "collision/disassembly/analyse.h"

#include "collision/base/parallel.h"
#include "collision/disassembly/items.h"
#include "collision/disassembly/order.h"
#include "collision/disassembly/subassemblies.h"
#include "collision/interference/camera.h"
#include "collision/interference/choices.h"
#include "collision/interference/directions.h"
#include "collision/interference/exact_matrix.h"
#include "collision/interference/margins.h"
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
          loan_(camera_, parts), progress_(progress),
          units_(units_of(parts.size(), with_units_grouped(parts, options))),
          unit_numbers_(unit_numbers(parts, options.units)), members_(parts_in(units_)), prepared_(parts.size()),
          forms_(parts.size()), candidates_(parts.size()) {}

    AssemblyAnalysis run(PathFinder* paths) && {
        const auto start = std::chrono::steady_clock::now();
        const auto elapsed = [&] {
            return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        };
        result_.method = options_.method;
        if (is_paper() && camera_ == nullptr)
            throw Error{"the paper method needs OpenGL 3.3, which is not available: the geometric method needs none"};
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
        progress_.begin("Comparing parts");
        parallel_for(members_.size(), [&](std::size_t k) {
            forms_[members_[k]] = Form{prepared_[members_[k]], parts_[members_[k]].name};
        });
        result_.items = find_items(parts_, prepared_, forms_, members_, progress_);
        examine_at_rest();
        result_.total_seconds = elapsed();
        find_order(paths);
        result_.total_seconds = elapsed();
        return std::move(result_);
    }

private:
    bool is_paper() const { return result_.method == InterferenceMethod::paper; }
    bool is_flexible(int part) const { return std::ranges::count(options_.flexible, part) > 0; }
    bool in_one_unit(int a, int b) const { return unit_numbers_[a] >= 0 && unit_numbers_[a] == unit_numbers_[b]; }

    void examine_at_rest() {
        progress_.begin("Measuring overlaps");
        const std::vector<RestingPair> pairs = find_resting_pairs(
            {prepared_, members_, errors_, result_.tolerance, options_.fastenings,
             [&](int a, int b) { return collide_every_way(a, b); }, [&](int a, int b) { return in_one_unit(a, b); }},
            progress_);
        if (!options_.tolerance && !is_paper())
            fit_tolerance_to_threads(pairs);
        yielding_.emplace(prepared_, result_.tolerance);
        for (const RestingPair& pair : pairs)
            list(pair);
        touching_ = find_touching(prepared_, members_, result_.tolerance);
        for (const auto& [first, second] : touching_)
            for (const int part : {first, second})
                if (is_flexible(part))
                    yielding_->allow_spring({first, second}, spring_of(forms_[part]));
        for (std::size_t index = 0; index < result_.matrices.size(); index += 2)
            yielding_->apply(result_.matrices, index);

        progress_.begin("Sliding along further directions");
        for (const Vec3& direction : options_.directions)
            matrix_along(normalize(direction), DirectionSource::user);
        for (const Fastening& fastening : options_.fastenings)
            for (const RestingPair& pair : pairs)
                if (fastening.joins(pair.first, pair.second))
                    release(fastening, pair);
        if (options_.clearance)
            measure_clearances(*options_.clearance);
    }

    void measure_clearances(double limit) {
        progress_.begin("Measuring clearances");
        std::vector<PartPair> pairs = pairs_within(prepared_, members_, 1.5 * limit + 2 * result_.tolerance);
        std::erase_if(pairs, [&](const PartPair& pair) {
            const auto joins = [&](const auto& choice) { return choice.joins(pair.first, pair.second); };
            return in_one_unit(pair.first, pair.second) || is_flexible(pair.first) || is_flexible(pair.second) ||
                   std::ranges::any_of(options_.fastenings, joins) || std::ranges::any_of(options_.accepted, joins);
        });
        result_.clearances = find_clearances(parts_, prepared_, pairs, result_.overlaps, limit, progress_);
    }

    void find_order(PathFinder* paths) {
        // These leave along their own axes, or not as a fitter would have it.
        for (const int part : members_)
            if (const Form& form = forms_[part];
                form.axis && (form.is_threaded() || is_flexible(part) || part == options_.extract) &&
                may_add_direction() && std::ranges::none_of(result_.matrices, [&](const InterferenceMatrix& matrix) {
                    return length(cross(matrix.direction, *form.axis)) * form.moments.size() < 0.1 * result_.tolerance;
                }))
                matrix_along(*form.axis, DirectionSource::found);
        progress_.begin("Finding an order");
        std::vector<ToolRoom> tool_room(parts_.size());
        parallel_for(members_.size(), [&](std::size_t k) {
            tool_room[members_[k]] = find_tool_room(members_[k], forms_[members_[k]], prepared_, members_);
        });
        plan_disassembly(
            result_, {result_, options_, prepared_, forms_, units_, touching_, tool_room, *yielding_},
            [&](std::span<const Unit> stuck) { return find_direction(stuck); }, paths, progress_);
        std::erase_if(touching_, [&](const PartPair& pair) {
            return in_one_unit(pair.first, pair.second) || is_flexible(pair.first) || is_flexible(pair.second);
        });
        result_.suggested_flexible = suggest_flexible(result_, result_.stuck, forms_, touching_, *yielding_);
        result_.suggested_units = suggest_units(parts_, result_);
    }

    void prepare_parts() {
        progress_.begin("Preparing parts");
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
        if (yielding_)
            yielding_->apply(result_.matrices, result_.matrices.size() - 2);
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

    Overlap with_excuses(Overlap overlap) const {
        for (const int part : {overlap.first, overlap.second})
            overlap.squeezed = overlap.squeezed || (is_flexible(part) && overlap.depth < spring_of(forms_[part]) / 2);
        overlap.accepted = std::ranges::any_of(options_.accepted, [&](const Acceptance& accepted) {
            return accepted.joins(overlap.first, overlap.second) && overlap.depth <= margin::rounding * accepted.depth;
        });
        return overlap;
    }

    void list(const RestingPair& pair) {
        if (pair.overlap) {
            const Overlap& overlap = result_.overlaps.emplace_back(with_excuses(*pair.overlap));
            if (overlap.squeezed || overlap.accepted)
                return yielding_->allow_overlap({pair.first, pair.second}, overlap.depth);
        }
        if (pair.coarse_hole)
            result_.notes.push_back(fmt::format("'{}' overlaps '{}' in a hole of fewer than eight sides. If that hole "
                                                "is meant to be round, mesh it finer.",
                                                parts_[pair.first + pair.second - *pair.coarse_hole].name,
                                                parts_[*pair.coarse_hole].name));
        const std::optional<Engagement>& found = pair.engagement;
        if (!found || !found->all_round)
            return;
        // A default tolerance must not swallow a thread or a press fit.
        if (!options_.tolerance && !is_paper())
            yielding_->hold({pair.first, pair.second});
        const auto declares = [&](const Fastening& fastening) { return fastening.joins(pair.first, pair.second); };
        if (found->opens() && std::ranges::none_of(options_.fastenings, declares))
            result_.suggested_fastenings.push_back({pair.first, pair.second, found->kind, found->axis});
    }

    /// Lowers a default tolerance for the finest thread, as far as the facets of the other parts allow.
    void fit_tolerance_to_threads(std::span<const RestingPair> pairs) {
        double finest = infinity;
        for (const RestingPair& pair : pairs)
            if (const std::optional<Engagement>& found = pair.engagement; found && found->all_round &&
                                                                          found->kind == FasteningKind::thread &&
                                                                          found->depth < 2 * result_.tolerance)
                finest = std::min(finest, found->depth);
        if (const double finer = default_tolerance(parts_, errors_, finest); finer < result_.tolerance) {
            result_.tolerance = finer;
            result_.matrices.clear();
            result_.settled_by_images = 0;
            add_axes();
        }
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
                pair.engagement
                    ? fmt::runtime("'{}' and '{}' also overlap outside their {}.")
                    : fmt::runtime("'{}' and '{}' overlap too deeply or in the wrong shape for a {} of their size."),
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

    bool may_add_direction() const {
        return options_.find_directions && !is_paper() && result_.matrices.size() < 2 * (3 + max_further_directions);
    }

    bool find_direction(std::span<const Unit> stuck) {
        if (!may_add_direction())
            return false;
        const std::vector<int> group = parts_in(stuck);
        for (const CandidateAxis& candidate : untried_axes(group)) {
            const auto exception = [&](int a, int b) { return yielding_->collide(a, b, candidate.direction); };
            if (can_split(stuck, exception, prepared_, candidate.direction, result_.tolerance, progress_)) {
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
    std::vector<int> unit_numbers_, members_;
    std::vector<PreparedPart> prepared_;
    std::vector<Form> forms_;
    std::vector<SurfaceError> errors_; ///< Empty if a tolerance was given.
    std::optional<Yielding> yielding_; ///< Once the tolerance is settled.
    std::vector<PartPair> touching_;
    std::vector<std::vector<CandidateAxis>> candidates_;
    AssemblyAnalysis result_;
};

} // namespace

AssemblyAnalysis analyse_assembly(std::span<const Part> parts, const AssemblyOptions& options,
                                  InterferenceCamera* camera, Progress& progress, PathFinder* paths) {
    check_options(parts, options);
    return Analyser{parts, options, camera, progress}.run(paths);
}

} // namespace carom::inline interference
