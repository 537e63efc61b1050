#pragma once

// What every stage of the analysis works from, and what it gives.

#include "collision/interference/options.h"
#include "collision/interference/path_leg.h"
#include "collision/mesh/part.h"

#include <carom/analysis.h>
#include <carom/progress.h>

#include <span>
