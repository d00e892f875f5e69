// Checks a message's shape, and hands it to its shared function.
#include "backend_intel/emulator/action.h"
#include "backend_intel/emulator/data_port.h"
#include "codegen/vectors/words.h"
#include "support/float_state.h"

SCORIA_BEGIN_AVX2
namespace scoria::intel {
namespace {

using namespace codegen::vectors;

void use_registers(const Operand& operand, unsigned count, std::string_view role, Footprint& footprint) {
  if (count == 0) return;
  if (operand.file != File::general || operand.number + count > register_count) {
    broken(Rule::message, "its {} has a length of {}, and is not within r0 to r127", role, count);
  }
  RegisterSet registers;
  for (unsigned i = 0; i < count; ++i) registers.add(operand.number + i);
  footprint.add_registers(registers);
}

void expect_lengths(const MessageLengths& lengths, unsigned payload, unsigned response) {
  if (lengths.first + lengths.second == payload && lengths.response == response) return;
  broken(Rule::message, "it sends {} registers and receives {}, but this message sends {} and receives {}",
         lengths.first + lengths.second, lengths.response, payload, response);
}

DataMessage plan_data_message(const Instruction& instruction, uint32_t descriptor, const MessageLengths& lengths) {
  const std::optional<DataMessage> data = decode_data_message(instruction.send.sfid, descriptor);
  if (!data) broken(Rule::message, "the emulator knows no such data message");
  if (data->needs_header() != lengths.has_header) {
    broken(
        Rule::message, "{}",
        lengths.has_header ? "the emulator takes this message only without a header" : "this message needs a header");
  }
  if (data->lanes != 0 && instruction.size > data->lanes)
    broken(Rule::message, "this message has only {} lanes", data->lanes);
  if (data->long_addresses && data->binding != binding::stateless && data->binding != binding::stateless_incoherent) {
    broken(Rule::message, "64-bit addresses need a stateless binding");
  }
  expect_lengths(lengths, (lengths.has_header ? 1 : 0) + data->address_length() + data->data_length(),
                 data->response_length());
  return *data;
}

void signal_barrier(Thread& thread, const Message& message) {
  const uint32_t id = message.payload[2] & barrier_id_bits;
  if (id != thread.barrier_id)
    broken(Rule::barrier, "it names barrier {}, and the group's is {}", id >> 24, thread.barrier_id >> 24);
  if (thread.barrier_signals++ != thread.barrier_waits) broken(Rule::barrier, "the last signal had no sync.bar");
}

// A payload is too short for a call to memcpy to pay. Returns the copy's end.
uint32_t* append(std::span<const uint32_t> registers, uint32_t* to) {
  for (size_t i = 0; i < registers.size(); i += register_dwords) store(to + i, load(&registers[i]));
  return to + registers.size();
}

void forward(SharedFunction* unit, std::string_view name, const Message& message, const Environment& environment) {
  if (!unit) broken(Rule::environment, "this thread has no {}", name);
  const DefaultFloatState float_state;
  unit->receive(message, *environment.memory);
}

}  // namespace

SendPlan plan_send(const Instruction& instruction, uint32_t descriptor, uint32_t extended, Uses& uses) {
  const MessageLengths lengths = MessageLengths::from(descriptor, extended);
  SendPlan plan{descriptor, lengths};
  if (lengths.first == 0) broken(Rule::message, "its payload's first part is empty");
  use_registers(instruction.sources[0], lengths.first, "payload's first part", uses.read);
  use_registers(instruction.sources[1], lengths.second, "payload's second part", uses.read);
  use_registers(instruction.destination, lengths.response, "response", uses.written);
  if (instruction.send.end_of_thread) {
    if (lengths.response != 0) broken(Rule::message, "a thread that has ended can take no response");
    for (unsigned number = 0; number < first_final_register; ++number) {
      if (uses.read.touches(number)) broken(Rule::message, "a thread's last message must lie in r112 to r127");
    }
  }
  switch (instruction.send.sfid) {
    case Sfid::sampler:
    case Sfid::urb:
    case Sfid::pixel_interpolator:
    case Sfid::render_cache: break;
    case Sfid::gateway:
      if ((descriptor & 7) != gateway_signal_barrier) broken(Rule::message, "the emulator's gateway has only barriers");
      expect_lengths(lengths, 1, 0);
      break;
    case Sfid::thread_spawner:
      if (!instruction.send.end_of_thread) broken(Rule::message, "the emulator's thread spawner only ends threads");
      expect_lengths(lengths, 1, 0);
      break;
    default:
      if (!is_typed_message(instruction.send.sfid, descriptor))
        plan.data = plan_data_message(instruction, descriptor, lengths);
  }
  return plan;
}

void wait_at_barrier(Thread& thread, const Action& /*action*/) {
  if (++thread.barrier_waits != thread.barrier_signals)
    broken(Rule::barrier, "the thread has not signalled the barrier");
  thread.state = Thread::State::at_barrier;
}

void run_send(Thread& thread, const Action& action) {
  const Instruction& instruction = action.step->instruction;
  const SendPlan& plan = action.step->depends_on_a0 ? *thread.resolved_send : action.step->send;
  const MessageLengths& lengths = plan.lengths;
  const uint32_t lanes = running_lanes(thread, instruction);
  if (instruction.send.end_of_thread) {
    if (thread.nearest_stop != 0) {
      broken(Rule::control_flow, "the thread ends while channels {:#x} wait elsewhere",
             thread.stops[thread.nearest_stop].channels);
    }
    thread.state = Thread::State::ended;
  } else if (lanes == 0) {
    return;
  }
  GroupState& group = *thread.group;
  const auto registers = [&](const Operand& operand, unsigned count) {
    return std::span(thread.dwords).subspan(count == 0 ? 0 : operand.number * register_dwords, count * register_dwords);
  };
  uint32_t* end = append(registers(instruction.sources[0], lengths.first), group.payload.data());
  end = append(registers(instruction.sources[1], lengths.second), end);
  const Message message{.thread = thread.index,
                        .sfid = instruction.send.sfid,
                        .descriptor = plan.descriptor,
                        .extended_descriptor = extended_descriptor(thread, instruction.send),
                        .first_channel = instruction.first_channel,
                        .lanes = instruction.size,
                        .enabled = lanes,
                        .end_of_thread = instruction.send.end_of_thread,
                        .payload = {group.payload.data(), end},
                        .response = registers(instruction.destination, lengths.response)};
  const Environment& environment = *group.environment;
  switch (message.sfid) {
    case Sfid::sampler: return forward(environment.sampler, "sampler", message, environment);
    case Sfid::urb: return forward(environment.urb, "URB", message, environment);
    case Sfid::render_cache: return forward(environment.render_cache, "render cache", message, environment);
    case Sfid::pixel_interpolator: return forward(environment.interpolator, "pixel interpolator", message, environment);
    case Sfid::gateway: return signal_barrier(thread, message);
    case Sfid::thread_spawner: return;
    default:
      if (!plan.data) return forward(environment.images, "storage images", message, environment);
      access_data(group, *plan.data, message);
  }
}

}  // namespace scoria::intel
SCORIA_END_AVX2
