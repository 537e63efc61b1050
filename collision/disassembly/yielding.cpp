#include "collision/disassembly/yielding.h"

#include "collision/interference/swept_part.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

bool has_fastening(const AssemblyAnalysis& analysis, const PartPair& pair) {
    const auto joins = [&](const Fastening& fastening) { return fastening.joins(pair.first, pair.second); };
    return std::ranges::any_of(analysis.fastenings, joins) || std::ranges::any_of(analysis.suggested_fastenings, joins);
}

/// A ring whose section is small beside its diameter.
bool is_thin_ring(const Form& form) {
    return form.axis && form.fastener == FastenerKind::none && form.moments.spreads.x < 0.15 * form.moments.size() &&
           spring_of(form) < 0.45 * form.moments.size();
}

} // namespace

double spring_of(const Form& form) {
    const SurfaceMoments& moments = form.moments;
    return moments.area > 0 ? std::clamp(4 * moments.volume / moments.area, 0.02 * moments.size(), 0.5 * moments.size())
                            : 0;
}

void Yielding::allow_overlap(const PartPair& pair, double depth) {
    rules_[pair].overlap = 1.05 * depth + tolerance_;
}

void Yielding::allow_spring(const PartPair& pair, double depth) {
    rules_[pair].spring = std::max(rules_[pair].spring, depth + tolerance_);
}

bool Yielding::passes(int moving, int fixed, const Vec3& direction, double depth) const {
    const Mat3 frame = frame_along(direction);
    const SweptPart a{parts_[moving], frame, depth}, b{parts_[fixed], frame, depth};
    return !collides(a, b, collision_depth(a, b));
}

std::optional<bool> Yielding::collide(int moving, int fixed, const Vec3& direction) const {
    const auto found = rules_.find(std::minmax(moving, fixed));
    if (found == rules_.end())
        return std::nullopt;
    const double depth = std::max(found->second.overlap, found->second.spring);
    return depth == 0 || !passes(moving, fixed, direction, depth);
}

void Yielding::apply(std::vector<InterferenceMatrix>& matrices, std::size_t index) {
    for (const auto& [pair, rule] : rules_) {
        for (const auto& [moving, fixed] : {pair, {pair.second, pair.first}}) {
            const Vec3& direction = matrices[index].direction;
            Interference& entry = matrices[index].at(moving, fixed);
            if (rule.overlap == 0 && rule.spring == 0) {
                entry = Interference::collision;
            } else if (entry != Interference::collision) {
                continue;
            } else if (rule.overlap > 0 && passes(moving, fixed, direction, rule.overlap)) {
                entry = Interference::contact;
            } else if (rule.spring > rule.overlap && passes(moving, fixed, direction, rule.spring)) {
                entry = Interference::contact;
                sprung_.insert({{index, moving, fixed}, {index + 1, fixed, moving}});
            }
            matrices[index + 1].at(fixed, moving) = entry;
        }
    }
}

std::vector<int> suggest_flexible(const AssemblyAnalysis& analysis, std::span<const StuckGroup> stuck,
                                  std::span<const Form> forms, std::span<const PartPair> touching,
                                  const Yielding& yielding) {
    std::vector<int> group_of(forms.size(), -1);
    for (std::size_t group = 0; group < stuck.size(); ++group)
        for (const int part : stuck[group].parts)
            group_of[part] = static_cast<int>(group);
    std::map<PartPair, double> depths;
    for (const Overlap& overlap : analysis.overlaps)
        depths[{overlap.first, overlap.second}] = overlap.depth;
    std::set<int> suggested;
    for (const PartPair& pair : touching) {
        const auto collides_along = [&](const InterferenceMatrix& matrix) {
            return matrix.at(pair.first, pair.second) == Interference::collision;
        };
        if (group_of[pair.first] < 0 || group_of[pair.first] != group_of[pair.second] ||
            !std::ranges::all_of(analysis.matrices, collides_along))
            continue;
        const int part = spring_of(forms[pair.first]) < spring_of(forms[pair.second]) ? pair.first : pair.second;
        const int other = pair.first + pair.second - part;
        const Form& form = forms[part];
        const double spring = spring_of(form);
        // A seal is squeezed by design. Anything else that overlaps is a clash, or a fastening.
        const bool likely = is_thin_ring(form) ? depths[pair] < spring / 2
                                               : spring < 0.3 * form.moments.size() && depths[pair] == 0 &&
                                                     !has_fastening(analysis, pair);
        const auto frees = [&](const Vec3& line) {
            return yielding.passes(part, other, line, spring) || yielding.passes(part, other, -line, spring);
        };
        if (likely && !suggested.contains(part) &&
            (form.axis ? frees(*form.axis)
                       : frees(forms[other].axis.value_or(form.moments.axes[0])) || frees({0, 0, 1}) ||
                             frees({0, 1, 0}) || frees({1, 0, 0})))
            suggested.insert(part);
    }
    return {suggested.begin(), suggested.end()};
}

} // namespace carom::inline interference
