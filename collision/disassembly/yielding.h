#pragma once

#include "collision/disassembly/clearances.h"
#include "collision/disassembly/form.h"

#include <map>
#include <set>

namespace carom::inline interference {

/// How far a flexible part can be sprung aside: about the thickness of its section.
double spring_of(const Form& form);

/// Pairs that do not block each other just as rigid parts would.
class Yielding {
public:
    Yielding(std::span<const PreparedPart> parts, double tolerance) : parts_(parts), tolerance_(tolerance) {}

    /// They collide every way, whatever the tolerance.
    void hold(const PartPair& pair) { rules_.try_emplace(pair); }
    /// They may slide in each other while they overlap by this much.
    void allow_overlap(const PartPair& pair, double depth);
    /// One springs over the other by this much.
    void allow_spring(const PartPair& pair, double depth);

    /// Whether they collide, if the rigid test does not have the last word.
    std::optional<bool> collide(int moving, int fixed, const Vec3& direction) const;
    /// Corrects a matrix and its opposite, which stand at `index` and after it.
    void apply(std::vector<InterferenceMatrix>& matrices, std::size_t index);
    /// Whether this entry is no collision only because a part springs.
    bool springs(std::size_t matrix, int moving, int fixed) const { return sprung_.contains({matrix, moving, fixed}); }
    bool any_springs() const { return !sprung_.empty(); }

    /// Whether one passes the other if they may reach this deep into each other.
    bool passes(int moving, int fixed, const Vec3& direction, double depth) const;

private:
    /// With neither, the pair is held.
    struct Rule {
        double overlap = 0, spring = 0;
    };

    std::span<const PreparedPart> parts_;
    double tolerance_;
    std::map<PartPair, Rule> rules_;
    std::set<std::tuple<std::size_t, int, int>> sprung_;
};

/// The parts of these stuck groups that are slender, and that something holds only by less than they could spring.
std::vector<int> suggest_flexible(const AssemblyAnalysis& analysis, std::span<const StuckGroup> stuck,
                                  std::span<const Form> forms, std::span<const PartPair> touching,
                                  const Yielding& yielding);

} // namespace carom::inline interference
