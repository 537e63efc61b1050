#pragma once

#include "python/binding/binding.h"

#include <carom/scene.h>

#include <unordered_map>

namespace carom::python {

/// The numbers of named things in frame after frame. A new run of frames begins whenever the names change.
class Series {
public:
    /// `write(index, numbers)` appends the numbers of one thing.
    template <class Name, class Write>
    void add_frame(std::size_t count, Name name, Write write) {
        bool same = !runs_.empty() && runs_.back().names.size() == count;
        for (std::size_t index = 0; same && index < count; ++index)
            same = runs_.back().names[index] == name(index);
        Run& run = same ? runs_.back() : runs_.emplace_back();
        for (std::size_t index = 0; index < count; ++index) {
            if (!same)
                run.names.emplace_back(name(index));
            write(index, run.numbers);
        }
        ++run.frames;
    }

    /// [(names, count of frames, Block of doubles)]
    py::list take();

private:
    struct Run {
        std::vector<std::string> names;
        std::size_t frames = 0;
        std::vector<double> numbers;
    };
    std::vector<Run> runs_;
};

/// Rows of numbers and words.
class Table {
public:
    void add_word(std::string_view word);
    /// (Block of doubles, Block of each word's place in the list, that list)
    py::tuple take();

    std::vector<double> numbers;

private:
    std::vector<std::int32_t> codes_;
    std::vector<std::string> words_;
    std::unordered_map<std::string, std::int32_t> known_;
};

/// All the frames of a stretch of a run. Only take() needs the interpreter's lock.
class Record {
public:
    void add(const SceneFrame& frame);
    py::dict take();

private:
    std::vector<double> times_;
    Series bodies_, joints_, measures_, energy_, accounts_, momenta_;
    Table forces_;
};

Table table_of(std::span<const SceneEvent> events);

} // namespace carom::python
