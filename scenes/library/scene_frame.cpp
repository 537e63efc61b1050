#include "scenes/simulation/frame.h"

#include <carom/error.h>
#include <carom/scene.h>
#include <fmt/core.h>

namespace carom {
namespace {

const auto& item_at(const auto& items, std::size_t index, std::string_view noun) {
    if (index >= items.size())
        throw Error{fmt::format("there is no {} number {}: the frame has {}", noun, index, items.size())};
    return items[index];
}

} // namespace

SceneFrame::SceneFrame(std::shared_ptr<const Frame> frame, double time) : frame_{std::move(frame)}, time_{time} {}

double SceneFrame::time() const {
    return time_;
}

std::span<const BodyState> SceneFrame::states() const {
    return frame_->states;
}

const std::string& SceneFrame::body_name(std::size_t index) const {
    return item_at(*frame_->bodies, index, "body").description.name;
}

std::span<const JointView> SceneFrame::joints() const {
    return frame_->joints;
}

const std::string& SceneFrame::joint_name(std::size_t index) const {
    return item_at(frame_->setup->joints, index, "joint").name;
}

std::span<const MeasureView> SceneFrame::measures() const {
    return frame_->measures;
}

const std::string& SceneFrame::measure_name(std::size_t index) const {
    return item_at(frame_->setup->measures, index, "measure").name;
}

std::span<const ForceView> SceneFrame::forces() const {
    return frame_->forces ? std::span<const ForceView>{*frame_->forces} : std::span<const ForceView>{};
}

const Totals& SceneFrame::totals() const {
    return frame_->totals;
}

const std::optional<Accounts>& SceneFrame::accounts() const {
    return frame_->accounts;
}

} // namespace carom
