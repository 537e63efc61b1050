#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <vector>

namespace carom::inline render {

/// Which pixels are covered so far, one bit each. Going through a pile from the front, it finds the balls that are
/// wholly hidden for far less than software OpenGL would spend on their pixels.
class Coverage {
public:
    void clear(int width, int height);
    /// Whether all pixels of the picture with their centres in the disc are covered.
    bool hides(const glm::vec2& centre, float radius) const;
    void cover(const glm::vec2& centre, float radius);

private:
    /// Calls visit(word index, bits) over the disc, for as long as that gives true.
    template <class Visit>
    bool for_each_word(const glm::vec2& centre, float radius, const Visit& visit) const;

    int width_ = 0, height_ = 0, words_per_row_ = 0;
    std::vector<std::uint64_t> words_;
};

} // namespace carom::inline render
