#pragma once

// Included before Highway by each file that is compiled once for every instruction set.
// The kernels are eight lanes wide at most and keep vectors in structs, which rules out the wider and sizeless sets.
// Highway gives better sets lower bits, so those below AVX2's are every kind of AVX-512, whichever this release knows.
#define HWY_DISABLED_TARGETS ((HWY_AVX2 - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
