#pragma once

#include "app/report/assembly_report.h"

namespace carom::inline report {

/// Steps that a fitter takes as one: equal parts that go the same way, one after the other.
struct Stage {
    std::size_t first = 0, count = 0; ///< Of the sequence.
    std::vector<int> parts;           ///< All that leave.
};

/// The order in words, both ways. The report must outlive it.
class Instructions {
public:
    explicit Instructions(const AssemblyReport& report);

    const AssemblyReport& report() const { return report_; }
    /// In the order of taking apart.
    const std::vector<Stage>& stages() const { return stages_; }
    std::span<const DisassemblyStep> steps(const Stage& stage) const {
        return std::span{report_.analysis.sequence}.subspan(stage.first, stage.count);
    }
    /// The number on its balloon, from 1. Zero for a part that is left out.
    int item_number(int part) const { return item_numbers_[part]; }

    /// Such as "shaft", "4 × bolt" or "shaft and key together".
    std::string subject(const Stage& stage) const;
    /// Such as "Screw in 4 × bolt".
    std::string fitting_title(const Stage& stage) const;
    /// Whole sentences, such as "Turn the assembly over. Unscrew 4 × bolt along -z, away from 9 parts."
    std::string removal_text(const Stage& stage) const;
    /// The sentences that follow the title.
    std::string fitting_text(const Stage& stage) const;

private:
    /// The subassembly that these parts make up, if they do.
    const Branch* branch_of(std::span<const int> parts) const;
    std::string way(const Stage& stage, double sense) const;
    std::string rest(const Stage& stage) const;
    std::vector<int> held(const Stage& stage) const;
    bool goes_into_something(const DisassemblyStep& step) const;

    const AssemblyReport& report_;
    std::vector<Stage> stages_;
    std::vector<int> item_numbers_;
};

} // namespace carom::inline report
