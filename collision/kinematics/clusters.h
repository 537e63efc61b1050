#pragma once

#include "collision/base/disjoint_sets.h"
#include "collision/kinematics/belts.h"
#include "collision/kinematics/mechanism.h"
#include "collision/kinematics/pairings.h"

#include <map>
#include <set>

namespace carom::kinematics {

/// The parts as they are gathered into links. A cluster is known by its least part.
class Clusters {
public:
    /// All that two clusters share. The normals point out of the lesser.
    struct Relation {
        std::vector<RoundFit> round;
        std::vector<FlatFit> flat;
    };

    Clusters(std::span<const PartForm> part_forms, Pairings found, std::span<const Belt> belts,
             std::span<const Mate> declared);

    std::span<const PartForm> forms;
    Pairings pairings;
    std::vector<Bond> bonds;

    /// A negative part is the ground, which has no parts until the frame is chosen.
    int of(int part) { return static_cast<int>(sets_.find(part < 0 ? ground() : part)); }
    int frame() { return of(-1); }
    /// Refuses if a declared joint lies between them. Returns whether they were two and are now one.
    /// Without a reason, no bond is recorded.
    bool join(int first, int second, const char* reason, bool by_user = false);
    bool is_declared(int cluster, int other);

    /// These three hold until the next call of take_stock(), whatever is joined meanwhile.
    void take_stock();
    std::map<int, std::vector<int>> members;
    std::map<std::pair<int, int>, Relation> relations;
    std::map<int, std::vector<RoundFit>> fits_of;

    /// That with the most surface.
    const PartForm& main_part(int cluster) const;
    /// The cluster at a fit's other end.
    int across(const RoundFit& fit, int cluster) { return of(fit.inner) == cluster ? of(fit.outer) : of(fit.inner); }
    const Relation* relation(int cluster, int other) const;
    double radius_about(int cluster, const Ray& axis) const;
    /// Whether it has fits, and all are on one axis.
    bool has_one_axis(int cluster) const;
    /// Of a cluster with one axis.
    PartForm::Roundness roundness(int cluster);
    /// A belt's pulley counts as toothed, and not as round: how it turns does matter.
    std::optional<Ray> toothed_axis(int cluster);
    bool is_pulley(int part) const { return pulleys_.contains(part); }
    /// Whether it is a rod that is free in its bores, with a cam or a lever at its end.
    bool is_plunger(int cluster);

private:
    std::uint32_t ground() const { return static_cast<std::uint32_t>(forms.size()); }

    std::span<const Mate> declared_;
    DisjointSets sets_;
    std::set<int> pulleys_;
    std::map<int, std::pair<Ray, PartForm::Roundness>> round_; ///< By part, about the last axis that was asked.
    std::map<int, std::optional<Ray>> toothed_;
};

/// The direction in which flat faces let one cluster slide on another, if they leave just one.
std::optional<Vec3> guided_direction(std::span<const FlatFit> flats);
/// Whether some of them face each other, as the walls of a groove do.
bool holds_between(std::span<const FlatFit> flats);
/// Whether all are on the first one's axis.
bool share_an_axis(std::span<const RoundFit> fits);

} // namespace carom::kinematics
