#pragma once

namespace carom::inline interference {

/// How far the root of a thread lies below its crest.
inline double thread_height(double pitch) {
    return 0.6134 * pitch;
}

/// The greatest thread height that a metric or unified screw of this diameter has, in whichever of millimetres,
/// centimetres, inches and metres that is most.
double standard_thread_height(double diameter);

} // namespace carom::inline interference
