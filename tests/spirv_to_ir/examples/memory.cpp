// Layouts, variables and pointers.
#include "tests/spirv_to_ir/examples/example.h"

namespace scoria::spirv {
namespace {

// Each word is a float that holds its own index.
std::vector<Word> counting(int count) {
  std::vector<Word> words;
  words.reserve(count);
  for (int i = 0; i < count; ++i) words.emplace_back(static_cast<float>(i));
  return words;
}

Example std140() {
  const Spirv spirv = glsl(R"(
    layout(binding = 0, std140) uniform Block { float x; vec3 v; float list[2]; mat2 m; layout(row_major) mat2x3 r; } b;
    void main() { put(b.v); put(b.list[int(b.x) + 1]); put(b.m[1]); put(b.r[1]); put(b.r[int(b.x)][2]); })");
  return {"std140 pads arrays and the columns of matrices",
          spirv,
          counting(36),
          {4.F, 5.F, 6.F, 12.F, 20.F, 21.F, 25.F, 29.F, 33.F, 32.F}};
}

Example scalar_layout() {
  const Spirv spirv = glsl(R"(
    struct Item { vec3 v; mat2 m[2]; };
    layout(binding = 0, scalar, row_major) readonly buffer From { float x; Item items[]; } from;
    layout(binding = 1, std430) buffer To { Item item; } to;
    void main() { to.item = from.items[int(from.x) + 1]; outputs[3] = from.items.length(); })");
  return {"scalar layout packs, and whole structures copy between layouts",
          spirv,
          counting(36),
          {12.F, 13.F, 14.F, 3, 15.F, 17.F, 16.F, 18.F, 19.F, 21.F, 20.F, 22.F}};
}

Example narrow_members() {
  const Spirv spirv = glsl(R"(
    layout(binding = 0) buffer Mixed { u8vec3 bytes; int8_t last; f16vec2 halves; uint64_t wide; } m;
    void main() {
      put(uint(m.bytes[u(3)])); put(int(m.last)); put(float(m.halves.y)); put64(m.wide);
      m.bytes.y = uint8_t(0xaa); memoryBarrierBuffer(); put(u(0));
    })");
  return {"members of 8 to 64 bits are read and written in place",
          spirv,
          {0xfe030201, 0x40003c00, 7, 2},
          {3, -2, 2.F, 7, 2, 0xfe03aa01}};
}

Example private_arrays() {
  const Spirv spirv = glsl(R"(
    struct Cell { bool on; vec3 v; bvec2 flags; };
    Cell cells[3];
    void main() {
      for (uint i = 0; i < 3; ++i) cells[i] = Cell(i == u(0), vec3(i, i + 10, i + 20), bvec2(i > 0, false));
      cells[u(1)].v[u(0)] = 7;
      Cell copy[3] = cells;
      put(copy[u(0)].on); put(copy[u(1)].on); put(copy[2].v); put(copy[u(0)].flags[u(1) - 2]);
    })");
  return {"private arrays, vectors and Booleans take any index", spirv, {1, 2}, {1, 0, 2.F, 7.F, 22.F, 1}};
}

Example constant_tables() {
  const Spirv spirv = glsl(R"(
    const uint squares[2][3] = {{0, 1, 4}, {9, 16, 25}};
    void change(inout uint list[3]) { list[u(0)] = 8; }
    void main() {
      for (uint i = 0; i < 2; ++i) {
        uint edited[3] = squares[1], passed[3] = squares[1], rows[2][3] = squares;
        put(squares[i][u(0)] + edited[u(0)] + passed[u(0)] + rows[u(0)][1]);
        edited[u(0)] = 7;
        change(passed);
        rows[1] = squares[0];
        put(edited[u(0)]); put(passed[u(0)]); put(rows[u(0)][2]);
      }
    })");
  return {"a constant array keeps its values, and a copy of it can change", spirv, {1}, {49, 7, 8, 4, 64, 7, 8, 4}};
}

Example zeroed_array() {
  const Spirv spirv = glsl(R"(
    uint count(uint i) { uint counts[200] = {}; counts[i] += 5; return counts[i] + counts[199]; }
    void main() { put(count(u(0))); put(count(u(0))); })");
  return {"a large array is zeroed again at each call", spirv, {17}, {5, 5}};
}

Example descriptor_arrays() {
  const Spirv spirv = glsl(R"(
    layout(binding = 2) buffer Any { uint words[]; } buffers[];
    void main() { put(50 + id); barrier(); put(buffers[nonuniformEXT(id)].words[1]); put(buffers[0].words.length()); })",
                           2);
  return {"each invocation may choose its own buffer", spirv, {3, 4, 5}, {50, 51, 4, 51, 3, 3}};
}

Example device_addresses() {
  const Spirv spirv = glsl(R"(
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, buffer_reference_align = 16) buffer Node { Node next; uint value; };
    layout(push_constant) uniform Pushed { Node first; uint answer; };
    void main() {
      first.next = first + 2;
      first.next.next = Node(uint64_t(first) + 16);
      Node(uvec2(first + 1)).next = Node(uint64_t(0));
      for (Node node = first; uint64_t(node) != 0; node = node.next) put(node.value);
      put(answer);
    })");
  return {"device addresses link structures, and convert to and from integers",
          spirv,
          {0, 0, 10, 0, 0, 0, 20, 0, 0, 0, 30, 0},
          {10, 30, 20, 42}};
}

Example variable_pointers() {
  const Spirv spirv = assembly({.declarations = R"(
    %holder_ptr = OpTypePointer Function %uint_ptr
    %step_type = OpTypeFunction %uint_ptr %uint_ptr
    %null = OpConstantNull %uint_ptr
    %back = OpConstant %uint 0xffffffff)",
                                .variables = "%holder = OpVariable %holder_ptr Function",
                                .main = R"(
    %test = OpIEqual %bool %u0 %1u
    %chosen = OpSelect %uint_ptr %test %p3 %null
    OpStore %holder %chosen
    OpBranch %loop
    %loop = OpLabel
    %last = OpPhi %uint_ptr %null %entry %now %loop
    %now = OpLoad %uint_ptr %holder
    %value = OpLoad %uint %now
    %call_value = OpFunctionCall %void %put %value
    %next = OpFunctionCall %uint_ptr %step %now
    OpStore %holder %next
    %more = OpPtrNotEqual %bool %next %p0
    OpLoopMerge %done %loop None
    OpBranchConditional %more %loop %done
    %done = OpLabel
    %distance = OpPtrDiff %uint %last %p3
    %is_null = OpPtrEqual %bool %p0 %null
    %null_bit = OpSelect %uint %is_null %1u %0u
    %call_distance = OpFunctionCall %void %put %distance
    %call_null_bit = OpFunctionCall %void %put %null_bit
    OpReturn)",
                                .functions = R"(
    %step = OpFunction %uint_ptr None %step_type
    %from = OpFunctionParameter %uint_ptr
    %step_entry = OpLabel
    %to = OpPtrAccessChain %uint_ptr %from %back
    OpReturnValue %to
    OpFunctionEnd)"});
  return {"pointers are selected, stored, passed, returned, stepped and compared",
          spirv,
          {1, 20, 30, 40},
          {40, 30, 20, -1, 0}};
}

Example buffer_array_pointers() {
  const Spirv spirv = assembly({.decorations = R"(
    OpDecorate %forward DescriptorSet 0
    OpDecorate %forward Binding 2
    OpDecorate %reverse DescriptorSet 0
    OpDecorate %reverse Binding 3)",
                                .declarations = R"(
    %pair = OpTypeArray %block %2u
    %pair_ptr = OpTypePointer StorageBuffer %pair
    %forward = OpVariable %pair_ptr StorageBuffer
    %reverse = OpVariable %pair_ptr StorageBuffer)",
                                .interface = "%forward %reverse",
                                .main = R"(
    %call_7u = OpFunctionCall %void %put %7u
    %test = OpIEqual %bool %u0 %1u
    %first = OpSelect %pair_ptr %test %forward %reverse
    %second = OpSelect %pair_ptr %test %reverse %forward
    %from_first = OpAccessChain %uint_ptr %first %u1 %0u %0u
    %from_second = OpAccessChain %uint_ptr %second %u1 %0u %0u
    %a = OpLoad %uint %from_first
    %b = OpLoad %uint %from_second
    %call_a = OpFunctionCall %void %put %a
    %call_b = OpFunctionCall %void %put %b
    OpReturn)"});
  return {"a variable pointer selects between arrays of buffers", spirv, {1, 1}, {7, 7, 1}};
}

Example copy_memory() {
  const Spirv spirv = assembly({.declarations = "%local_ptr = OpTypePointer Function %uint",
                                .variables = "%local = OpVariable %local_ptr Function %7u",
                                .main = R"(
    OpCopyMemory %p1 %local
    OpCopyMemory %local %p0 Aligned 4 Volatile
    %first = OpLoad %uint %local
    %second = OpLoad %uint %p1 Volatile
    %call_first = OpFunctionCall %void %put %first
    %call_second = OpFunctionCall %void %put %second
    OpReturn)"});
  return {"memory is copied between storage classes", spirv, {3, 4}, {3, 7}};
}

}  // namespace

std::vector<Example> memory_examples() {
  return {std140(),       scalar_layout(),     narrow_members(),   private_arrays(),    constant_tables(),
          zeroed_array(), descriptor_arrays(), device_addresses(), variable_pointers(), buffer_array_pointers(),
          copy_memory()};
}

}  // namespace scoria::spirv
