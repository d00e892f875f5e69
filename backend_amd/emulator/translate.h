// Turns instructions into steps.
#pragma once

#include <vector>

#include "backend_amd/emulator/wave.h"

namespace scoria::amd::emulator {

// Appends the instruction's steps. Waits, hints and control flow have none. The steps point to `at`.
void translate(const Located& at, const ProgramInfo& program, std::vector<Step>& steps);

}  // namespace scoria::amd::emulator
