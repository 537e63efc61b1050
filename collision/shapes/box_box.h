#pragma once

#include "collision/shapes/box_lanes.h"

#include <carom/shape_table.h>

namespace carom {

void box_box_contacts(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out);
std::optional<Contact> box_box_nearest(const Placed& a, const Placed& b, double limit);

/// Those two tests, for up to `boxes::lanes` pairs in about the time of one.
class BoxPairs {
public:
    BoxPairs() { clear(); }

    void clear();
    void add(const Placed& a, const Placed& b);
    int count() const { return count_; }

    /// The pair is given by its place in the order of adding. None may be added after these.
    void contacts(int pair, double margin, std::vector<Contact>& out);
    std::optional<Contact> nearest(int pair, double limit);

private:
    /// Whether no axis parts the two by more than `limit`.
    bool within(int pair, double limit);

    boxes::Pairs lanes_;
    std::array<Vec3, boxes::lanes> origins_;
    int count_ = 0;
    bool has_axes_ = false, has_overlap_ = false;
};

} // namespace carom
