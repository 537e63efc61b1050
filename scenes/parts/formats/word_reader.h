#pragma once

#include "scenes/parts/formats/part_model.h"

namespace carom::inline parts {

/// A coordinate, with a decimal point or, as exporters write under some locales, a decimal comma.
std::optional<double> parse_coordinate(std::string_view word);

/// Whether a word is NaN, as C libraries print it.
bool is_gap(std::string_view word);

/// Reads text as lines of words. A word that starts with '#' begins a comment, and a backslash at the end of a line
/// continues it. Failures name the file and the line.
class WordReader {
public:
    WordReader(std::string_view text, const std::string& file) : text_{text}, file_{file} {}

    /// The next word of this line; empty at its end.
    std::string_view word();
    /// The next word of this line or a later one; empty at the end of the text.
    std::string_view any_word();
    /// What is left of this line, without comment or outer blanks.
    std::string_view rest_of_line();
    /// The same for a name, such as "Screw #2": there only a '#' with a blank and no number after it starts a comment.
    std::string_view name();
    /// Goes to the start of the next line, if there is one.
    bool next_line();

    /// `word` as a coordinate. Fails if its comma or point may group thousands, and other numbers use the other mark.
    double number(std::string_view word);
    /// The same, but NaN where a scanner wrote that it saw nothing.
    double number_or_gap(std::string_view word);
    /// The next three words of this line as a point.
    Vec3 point();
    /// Fails if every comma so far may group thousands. For files that leave it open what the commas are.
    void require_clear_commas();

    /// The place value of the last digit of the largest number so far. Infinite unless trailing zeros are written.
    double last_place() const;

    std::size_t offset() const { return at_; }
    void seek(std::size_t offset) { at_ = offset; }

    [[noreturn]] void fail(std::string_view cause) const;
    /// Fails because `found` stands where `expected` should.
    [[noreturn]] void unexpected(std::string_view found, std::string_view expected) const;

private:
    /// How the numbers so far have used the comma, or the point.
    struct Mark {
        std::string_view first, first_doubtful; ///< Doubtful as "1,504" is.
        bool surely_decimal = false;
    };
    [[noreturn]] void fail_ambiguous(std::string_view word, std::string_view why);

    std::string_view text_;
    const std::string& file_;
    std::size_t at_ = 0;
    Mark comma_, point_;
    double largest_ = 0; ///< Of the numbers with a decimal mark.
    std::string_view largest_word_;
    bool keeps_zeros_ = false;
};

} // namespace carom::inline parts
