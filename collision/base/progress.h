#pragma once

#include <carom/progress.h>
