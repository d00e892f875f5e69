// The encoders of the SPECIAL instructions in instructions.def.
#pragma once

#include "backend_cpu/x86/code_writer.h"

namespace scoria::cpu {

// scalar_sequences.cpp
void encode_to_scalar(CodeWriter& x, Operands& o);
void encode_imul(CodeWriter& x, Operands& o);
void encode_shl(CodeWriter& x, Operands& o);
void encode_shr(CodeWriter& x, Operands& o);
void encode_sar(CodeWriter& x, Operands& o);
void encode_udiv(CodeWriter& x, Operands& o);
void encode_load(CodeWriter& x, Operands& o);
void encode_load_signed(CodeWriter& x, Operands& o);
void encode_store(CodeWriter& x, Operands& o);
void encode_set_if(CodeWriter& x, Operands& o);
void encode_move_if(CodeWriter& x, Operands& o);
void encode_atomic(CodeWriter& x, Operands& o);
// These two only set the flags.
void encode_branch_compare(CodeWriter& x, Operands& o);
void encode_branch_any(CodeWriter& x, Operands& o);

// bounds_checks.cpp
void encode_load_window(CodeWriter& x, Operands& o);
void encode_store_window(CodeWriter& x, Operands& o);
void encode_commit_window(CodeWriter& x, Operands& o);
void encode_store_dense(CodeWriter& x, Operands& o);
void encode_gather_window(CodeWriter& x, Operands& o);
// The out-of-line parts of all the checks so far.
void encode_slow_paths(CodeWriter& x);

// frames.cpp
void encode_prologue(CodeWriter& x);
void encode_epilogue(CodeWriter& x);
void encode_barrier(CodeWriter& x, Operands& o);
void encode_end_workgroup(CodeWriter& x, Operands& o);
void encode_call_host(CodeWriter& x, Operands& o);
// A routine that calls Worker::slow_path and keeps every allocatable register.
void encode_slow_path_call(CodeWriter& x);

}  // namespace scoria::cpu
