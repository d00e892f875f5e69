// Shared memory, atomics, barriers and subgroup operations.
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

Example shared_memory() {
  const Spirv spirv = glsl(R"(
    shared vec3 points[4];
    shared bool odd[4];
    void main() {
      points[id] = vec3(id, u(id), 0);
      odd[id] = id % 2 == 1;
      barrier();
      put(points[3 - id].y); put(odd[3 - id]);
    })",
                           4);
  return {"shared memory carries values, Booleans too, across a barrier",
          spirv,
          {1, 2, 3, 4},
          {4.F, 3.F, 2.F, 1.F, 1, 0, 1, 0}};
}

Example zeroed_shared() {
  const Spirv spirv = glsl(R"(
    shared uint16_t counts[101] = {};
    void main() { uint any = 0; for (uint i = 0; i < 101; ++i) any |= uint(counts[i]); put(any); })",
                           3);
  return {"a null initialiser zeroes all of a shared variable", spirv, {}, {0, 0, 0}};
}

Example shared_blocks() {
  const Spirv spirv = glsl(R"(
    shared First { uint words[2]; };
    shared Second { layout(offset = 4) u8vec4 bytes; };
    void main() { words[1] = u(0); barrier(); put(uint(bytes.z)); })");
  return {"shared blocks with explicit layouts overlap", spirv, {0x04030201}, {3}};
}

Example atomics() {
  const Spirv spirv = glsl(R"(
    shared int low;
    shared uint64_t wide;
    void main() {
      put(atomicAdd(u(0), 5)); put(atomicMax(u(0), 3)); put(atomicXor(u(0), 1)); put(atomicAnd(u(0), 6));
      put(atomicOr(u(0), 1)); put(atomicCompSwap(u(0), 9, 0)); put(atomicCompSwap(u(0), 7, 2)); put(atomicMin(u(0), 1));
      put(atomicExchange(u(0), 8)); put(u(0));
      low = 1; atomicMin(low, -3); atomicMax(low, -9); put(low);
      wide = 0xffffffffUL; atomicAdd(wide, 2UL); put64(wide);
    })");
  return {"atomics of 32 and 64 bits return the old value and leave the new",
          spirv,
          {10},
          {10, 15, 15, 14, 6, 7, 7, 2, 1, 8, -3, 1, 1}};
}

Example memory_model() {
  const Spirv spirv = glsl(R"(
    #pragma use_vulkan_memory_model
    layout(binding = 0) workgroupcoherent buffer Mail { uint flag; float letter; };
    void main() {
      if (id == 0) {
        letter = 2.5;
        atomicStore(flag, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
      }
      controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
      put(atomicLoad(flag, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquire)); put(letter);
    })",
                           2);
  return {"the Vulkan memory model releases and acquires", spirv, {0, 0}, {1, 1, 2.5F, 2.5F}};
}

Example votes() {
  const Spirv spirv = glsl(R"(
    void main() {
      put(subgroupElect()); put(subgroupAny(id == 2)); put(subgroupAll(id < 3));
      put(subgroupAllEqual(vec2(1, id / 4))); put(subgroupAllEqual(bvec2(true, id > 1)));
      uvec4 odd = subgroupBallot(id % 2 == 1);
      put(odd.x); put(subgroupInverseBallot(odd)); put(subgroupBallotBitExtract(odd, 3 - id));
      put(subgroupBallotInclusiveBitCount(odd)); put(subgroupBallotExclusiveBitCount(odd));
      put(subgroupBallotFindLSB(odd) * 100 + subgroupBallotFindMSB(~odd) * 10 + subgroupBallotBitCount(~odd));
      put(gl_SubgroupLeMask.x);
    })",
                           4);
  return {"votes and ballots see the active invocations", spirv, {}, {1, 0, 0, 0, 1,   1,   1,   1,   0,  0,  0,  0,
                                                                      1, 1, 1, 1, 0,   0,   0,   0,   10, 10, 10, 10,
                                                                      0, 1, 0, 1, 1,   0,   1,   0,   0,  1,  1,  2,
                                                                      0, 0, 1, 1, 176, 176, 176, 176, 1,  3,  7,  15}};
}

Example wide_ballot() {
  const Spirv spirv = glsl(R"(
    void main() {
      uvec4 high = subgroupBallot(id >= 30);
      uint below = subgroupBallotExclusiveBitCount(high), up_to = subgroupBallotInclusiveBitCount(high);
      uint64_t old = ballotARB(id == 40);
      if (id != 63) return;
      outputs[0] = high.y; outputs[1] = below; outputs[2] = up_to; outputs[3] = uint(old >> 32);
    })",
                           64);
  return {"a ballot covers a subgroup of 64", spirv, {}, {-1, 33, 34, 256}, {.subgroup_size = 64}};
}

Example shuffles() {
  const Spirv spirv = glsl(R"(
    void main() {
      uint x = u(id);
      put(subgroupBroadcast(x, 2)); put(subgroupBroadcastFirst(x)); put(subgroupShuffle(uvec2(0, x), 3 - id).y);
      put(subgroupShuffleXor(x > 15, 1));
      uint up = subgroupShuffleUp(x, 1), down = subgroupShuffleDown(x, 2);
      put(id >= 2 ? up : down); put(subgroupQuadBroadcast(x, 1)); put(subgroupQuadSwapVertical(x));
      put(readInvocationARB(x, 3) + readFirstInvocationARB(x) + uint(anyInvocationARB(x == 20)));
    })",
                           4);
  return {"values of any type move between invocations", spirv, {10, 20, 30, 40}, {30, 30, 30, 30, 10, 10, 10, 10,
                                                                                   40, 30, 20, 10, 1,  0,  1,  1,
                                                                                   30, 40, 20, 30, 20, 20, 20, 20,
                                                                                   30, 40, 10, 20, 51, 51, 51, 51}};
}

Example reductions() {
  const Spirv spirv = glsl(R"(
    void main() {
      int x = s(id);
      put(subgroupAdd(x)); put(subgroupInclusiveMul(x)); put(subgroupExclusiveMin(x)); put(subgroupClusteredMax(uint(x), 2));
      put(subgroupMax(id == 3 ? f(4) : float(x))); put(subgroupExclusiveAnd(x > 0)); put(subgroupInclusiveXor(x > 0));
      put(id == 1 ? 0 : subgroupOr(x));
    })",
                           4);
  return {"reductions, scans and clusters combine the active invocations",
          spirv,
          {2, -3, 4, 1, 0x7fc00000},
          {4,   4,   4,   4,   2, -6, -24, -24, 0x7fffffff, 2, -3, -3, -3, -3, 4, 4,
           4.F, 4.F, 4.F, 4.F, 1, 1,  0,   0,   1,          1, 0,  1,  7,  0,  7, 7}};
}

}  // namespace

std::vector<Example> parallel_examples() {
  return {shared_memory(), zeroed_shared(), shared_blocks(), atomics(),   memory_model(),
          votes(),         wide_ballot(),   shuffles(),      reductions()};
}

}  // namespace scoria::spirv
