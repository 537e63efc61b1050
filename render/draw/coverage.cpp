#include "render/draw/coverage.h"

#include <algorithm>
#include <cmath>

namespace carom::inline render {
namespace {

/// The pixels from `first` up to but not including `end` have their centres within `reach` of `middle`.
std::pair<int, int> pixels_within(float middle, float reach, int limit) {
    // Cutting off the fraction rounds down for all but negative places, which are outside the picture either way.
    const float shifted = middle + 0.5F;
    return {std::max(0, static_cast<int>(shifted - reach)), std::min(limit, static_cast<int>(shifted + reach))};
}

} // namespace

void Coverage::clear(int width, int height) {
    width_ = width;
    height_ = height;
    words_per_row_ = width / 64 + 1;
    words_.assign(static_cast<std::size_t>(words_per_row_) * height, 0);
}

template <class Visit>
bool Coverage::for_each_word(const glm::vec2& centre, float radius, const Visit& visit) const {
    const auto [first_row, end_row] = pixels_within(centre.y, radius, height_);
    for (int row = first_row; row < end_row; ++row) {
        const float rise = static_cast<float>(row) + 0.5F - centre.y;
        auto [x, end] = pixels_within(centre.x, std::sqrt(std::max(0.0F, radius * radius - rise * rise)), width_);
        while (x < end) {
            const int count = std::min(end - x, 64 - x % 64);
            if (!visit(row * words_per_row_ + x / 64, ~std::uint64_t{0} >> (64 - count) << (x % 64)))
                return false;
            x += count;
        }
    }
    return true;
}

bool Coverage::hides(const glm::vec2& centre, float radius) const {
    return for_each_word(centre, radius, [&](int word, std::uint64_t bits) { return (~words_[word] & bits) == 0; });
}

void Coverage::cover(const glm::vec2& centre, float radius) {
    for_each_word(centre, radius, [&](int word, std::uint64_t bits) {
        words_[word] |= bits;
        return true;
    });
}

} // namespace carom::inline render
