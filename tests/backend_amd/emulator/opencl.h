// Compiles one OpenCL source with clang for the host and for gfx1100, in wave32 and wave64, and checks that the
// emulator gives the host's answers.
//
// The source is the body of a function. It has:
//   id, local_id, group    one-dimensional; a workgroup has SIZE items, and there are COUNT items in all
//   in, me                 an Item of random and awkward values for each id; me is in[id]
//   put(x)                 appends a scalar to this item's results. All NaNs count as one.
//   shared                 4096 words of local memory, and barrier()
//   totals                 256 words of global memory for all items, which start at 0 and are compared too
//   WAVE                   the wave size. Code under `#ifdef __AMDGCN__` needs an equivalent for the host.
#pragma once

#include <string_view>

namespace scoria::amd {

// `options` are clang's, for gfx1100 only. They may define LIMITS as attributes of the kernel.
void check_kernel(std::string_view body, std::string_view options = "");

// For a body in which items are independent. It also runs with a whole workgroup for each item, which makes every value
// uniform, and so brings out the scalar instructions.
void check_vector_and_scalar(std::string_view body);

}  // namespace scoria::amd
