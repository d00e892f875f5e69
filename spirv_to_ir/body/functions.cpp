#include "spirv_to_ir/body/functions.h"

#include "spirv_to_ir/body/blocks.h"
#include "spirv_to_ir/body/constant_tables.h"
#include "spirv_to_ir/body/control_flow.h"
#include "spirv_to_ir/memory/load_store.h"
#include "spirv_to_ir/memory/variables.h"
#include "spirv_to_ir/values.h"

namespace scoria::spirv {
namespace {

// Queues the function for translation, the first time.
uint32_t function_index(Context& context, Id id) {
  Function& function = context.ids.get<Function>(id);
  if (!function.index) {
    function.index = context.functions.size();
    context.functions.push_back(id);
  }
  return *function.index;
}

void define_parameter(Context& context, ir::Impl& impl, Id id, const Type& type) {
  if (type.kind == Kind::pointer) {
    Pointer pointer = pointer_from_value(context, type, context.shader.add_parameter(impl, 64));
    pointer.apply(context.ids.decorations(id));
    return define_pointer(context, id, type, pointer);
  }
  const std::span scalars = allocate_value(context, type);
  std::ranges::transform(null_value(context, type), scalars.begin(),
                         [&](ir::Value like) { return context.shader.add_parameter(impl, like->bits); });
  context.ids.define(id, Object{.type = &type, .scalars = scalars});
  context.check_instruction_count();
}

// Returns the offset of the function's first label.
uint32_t define_parameters(Context& context, const Function& function, ir::Impl& impl) {
  const Type& result = *function.type->element;
  if (result.kind != Kind::void_) {
    context.function.result = context.arena.make<Pointer>(
        Pointer{.pointee = &result, .root = Pointer::Root::value, .base = context.shader.add_parameter(impl, 64)});
  }
  std::span expected = function.type->members;
  Instruction in = context.binary.read(function.offset);
  for (; in.opcode != spv::Op::OpLabel; in = context.binary.read(in.end)) {
    if (in.opcode == spv::Op::OpLine || in.opcode == spv::Op::OpNoLine || in.opcode == spv::Op::OpExtInst) continue;
    if (in.opcode != spv::Op::OpFunctionParameter) invalid("a function's body must start with a label");
    if (expected.empty()) invalid("the function has more parameters than its type");
    check_same_type(context, context.type(in[0]), *expected[0].type);
    define_parameter(context, impl, in[1], context.type(in[0]));
    expected = expected.subspan(1);
  }
  if (!expected.empty()) invalid("the function has fewer parameters than its type");
  return in.offset;
}

void translate_function(Context& context, uint32_t index) {
  const Id id = context.functions[index];
  context.shader.functions.resize(index + 1);
  ir::Function& target = context.shader.functions[index];
  target.name = context.ids[id].name;
  context.b.move_to(ir::Cursor::at_end(target.impl.body));
  context.ids.enter_function(id);
  context.function = {.index = index};

  const uint32_t body = define_parameters(context, context.ids.get<Function>(id), target.impl);
  context.function.constant_tables = find_constant_tables(context, body);
  translate_control_flow(context, find_blocks(context, body));
}

// Takes away the functions that nothing calls, and so on, until only cycles and what they call are left.
void check_for_recursion(Context& context) {
  std::vector<uint32_t> callers(context.functions.size());
  for (const Call& call : context.calls) ++callers[call.callee];
  std::vector<uint32_t> uncalled;
  if (callers[0] == 0) uncalled.push_back(0);
  while (!uncalled.empty()) {
    const uint32_t caller = uncalled.back();
    uncalled.pop_back();
    auto call = std::ranges::lower_bound(context.calls, caller, {}, &Call::caller);
    for (; call != context.calls.end() && call->caller == caller; ++call) {
      if (--callers[call->callee] == 0) uncalled.push_back(call->callee);
    }
  }
  for (const Call& call : context.calls) {
    if (callers[call.callee] == 0) continue;
    context.binary.blame(call.offset);
    invalid("the call of {} leads to recursion", context.ids.describe(context.functions[call.callee]));
  }
}

void append_argument(Context& context, Id id, const Type& type, std::pmr::vector<ir::Value>& arguments) {
  check_same_type(context, type_of(context, id), type);
  if (type.kind == Kind::pointer) {
    const Pointer pointer = pointer_of(context, id);
    check_same_type(context, *pointer.pointee, pointee_of(type));
    return arguments.push_back(as_value(context, pointer));
  }
  const Scalars scalars = value_of(context, id);
  arguments.insert(arguments.end(), scalars.begin(), scalars.end());
}

}  // namespace

void translate_functions(Context& context, Id entry_point) {
  context.shader.entry_point = function_index(context, entry_point);
  for (uint32_t index = 0; index < context.functions.size(); ++index) translate_function(context, index);
  context.ids.enter_function(0);
  if (!context.calls.empty()) check_for_recursion(context);
}

void translate_call(Context& context, const Instruction& instruction) {
  const Type& type = *context.ids.get<Function>(instruction[2]).type;
  const Instruction given = instruction.skip(3);
  if (given.size() != type.members.size()) invalid("it passes {} arguments for {}", given.size(), type.members.size());
  const Type& result_type = context.type(instruction[0]);
  check_same_type(context, result_type, *type.element);

  std::pmr::vector<ir::Value> arguments(&context.arena);
  std::optional<Pointer> result;
  if (result_type.kind != Kind::void_) {
    result = temporary(context, result_type);
    arguments.push_back(emit_address(context, *result));
  }
  for (size_t i = 0; i < given.size(); ++i) append_argument(context, given[i], *type.members[i].type, arguments);

  const uint32_t callee = function_index(context, instruction[2]);
  context.calls.push_back({context.function.index, callee, instruction.offset});
  context.b.emit(ir::Op::call, 0, arguments, {callee});
  if (result) context.ids.define(instruction[1], Object{.type = &result_type, .scalars = load(context, *result)});
}

void translate_return(Context& context, const Instruction& instruction) {
  const Pointer* result = context.function.result;
  if ((instruction.opcode == spv::Op::OpReturnValue) != (result != nullptr)) {
    invalid("the function returns {}", result ? "a value" : "nothing");
  }
  if (result) store(context, *result, value_of(context, instruction[0], *result->pointee));
  context.b.return_();
}

}  // namespace scoria::spirv
