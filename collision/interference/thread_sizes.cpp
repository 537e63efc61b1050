#include "collision/interference/thread_sizes.h"

#include <algorithm>
#include <span>

namespace carom::inline interference {
namespace {

struct CoarseThread {
    double diameter, pitch; ///< In millimetres.
};

constexpr CoarseThread unified(double inches, double threads_per_inch) {
    return {25.4 * inches, 25.4 / threads_per_inch};
}

constexpr CoarseThread metric_threads[] = {{1, 0.25}, {1.2, 0.25}, {1.4, 0.3}, {1.6, 0.35}, {2, 0.4},  {2.5, 0.45},
                                           {3, 0.5},  {3.5, 0.6},  {4, 0.7},   {5, 0.8},    {6, 1},    {7, 1},
                                           {8, 1.25}, {10, 1.5},   {12, 1.75}, {14, 2},     {16, 2},   {18, 2.5},
                                           {20, 2.5}, {22, 2.5},   {24, 3},    {27, 3},     {30, 3.5}, {36, 4},
                                           {42, 4.5}, {48, 5},     {56, 5.5},  {64, 6}};
constexpr CoarseThread unified_threads[] = {
    unified(0.073, 64),  unified(0.086, 56), unified(0.099, 48),  unified(0.112, 40), unified(0.125, 40),
    unified(0.138, 32),  unified(0.164, 32), unified(0.19, 24),   unified(0.216, 24), unified(0.25, 20),
    unified(0.3125, 18), unified(0.375, 16), unified(0.4375, 14), unified(0.5, 13),   unified(0.5625, 12),
    unified(0.625, 11),  unified(0.75, 10),  unified(0.875, 9),   unified(1, 8),      unified(1.125, 7),
    unified(1.25, 7),    unified(1.375, 6),  unified(1.5, 6),     unified(1.75, 5),   unified(2, 4.5)};

/// A screw is made, and measured, a little under its size. One of no size is judged by the sizes on either side.
double pitch_per_diameter(double millimetres) {
    double matching = 0, between = 0;
    for (const std::span<const CoarseThread> table :
         {std::span<const CoarseThread>{metric_threads}, {unified_threads}}) {
        for (std::size_t k = 0; k < table.size(); ++k) {
            const double share = table[k].pitch / table[k].diameter;
            if (millimetres > 0.96 * table[k].diameter && millimetres < 1.004 * table[k].diameter)
                matching = std::max(matching, share);
            if ((k == 0 || millimetres > table[k - 1].diameter) &&
                (k + 1 == table.size() || millimetres < table[k + 1].diameter))
                between = std::max(between, share);
        }
    }
    return matching > 0 ? matching : between;
}

} // namespace

double standard_thread_height(double diameter) {
    double most = 0;
    for (const double unit : {1.0, 10.0, 25.4, 1000.0})
        if (unit * diameter > 0.9 || unit == 1000)
            most = std::max(most, pitch_per_diameter(unit * diameter));
    return thread_height(most * diameter);
}

} // namespace carom::inline interference
