#include "collision/kinematics/strain_wave.h"

#include "collision/kinematics/teeth.h"

namespace carom::kinematics {
namespace {

constexpr int cup_sections = 12, most_teeth_apart = 6;

/// Both are about one axis, which tells them from an eccentric pinion in its ring.
bool is_cup_in_ring(const Rim& cup, const Rim& ring) {
    const double depth = ring.most - ring.least;
    return ring.teeth > cup.teeth && ring.teeth <= cup.teeth + most_teeth_apart &&
           std::max(cup.offset, ring.offset) < 0.1 * depth && std::abs(cup.most - ring.least) < 1.5 * depth;
}

} // namespace

std::optional<StrainWave> find_strain_wave(std::span<const PartForm> forms, const Pairings& pairings) {
    for (int cup = 0; cup < std::ssize(forms); ++cup) {
        const PartForm& form = forms[cup];
        const std::optional<Ray> axis = form.area > 0 ? form.wheel_axis() : std::nullopt;
        if (!axis)
            continue;
        const auto [low, high] = form.span_along(*axis);
        for (int k = 0; k < cup_sections; ++k) {
            const double height = std::lerp(low, high, (k + 0.47) / cup_sections);
            const std::optional<Rim> teeth = rim_of(form, *axis, height, Side::outer);
            if (!teeth || teeth->teeth == 0)
                continue;
            for (const auto& [a, b] : pairings.near)
                if (const int ring = a + b - cup; a == cup || b == cup)
                    if (const auto rim = rim_of(forms[ring], *axis, height, Side::inner);
                        rim && is_cup_in_ring(*teeth, *rim))
                        return StrainWave{cup, ring, teeth->teeth, rim->teeth};
        }
    }
    return std::nullopt;
}

} // namespace carom::kinematics
