#pragma once

#include "scenes/document/generators.h"
#include "scenes/document/scene.h"

namespace carom::inline scenes {

/// The words that files, scripts and menus use for an enumeration's values, in the order of those values.
using Words = std::span<const std::string_view>;

Words words_for(ShapeForm);
Words words_for(Motion);
Words words_for(Face);
Words words_for(JointKind);
Words words_for(ExitRule);
Words words_for(Interpolation);
Words words_for(Loop);
Words words_for(BindingTarget);
Words words_for(TrackAction);
Words words_for(Pattern);
Words words_for(Keep);
Words words_for(MeterKind);
Words words_for(Flat);
Words words_for(ForceKind);
/// The kinds of joint without the grab, which no scene holds.
Words scene_joint_words();

template <class Enum>
std::string_view word_for(Enum value) {
    return words_for(value)[static_cast<std::size_t>(value)];
}

/// Where `word` is among `words`, in any letter case.
std::optional<std::size_t> find_word(Words words, std::string_view word);

/// The same, but throws Error that lists the words.
std::size_t choose_word(Words words, std::string_view word);

template <class Enum>
Enum enum_for(std::string_view word) {
    return static_cast<Enum>(choose_word(words_for(Enum{}), word));
}

} // namespace carom::inline scenes
