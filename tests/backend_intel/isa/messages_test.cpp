#include "backend_intel/isa/messages.h"

#include <doctest/doctest.h>

#include "support/error.h"

namespace scoria::intel {

TEST_CASE("every data message that is decoded is encoded to the same message, with its lengths") {
  unsigned count = 0;
  for (const Sfid sfid : {Sfid::constant_cache, Sfid::data_cache0, Sfid::data_cache1}) {
    for (uint32_t descriptor = 0xfd; descriptor < 1 << 19; descriptor += 256) {
      const std::optional<DataMessage> message = decode_data_message(sfid, descriptor);
      if (!message) continue;
      ++count;
      const Send send = encode_data_message(*message, sfid == Sfid::constant_cache);
      const MessageLengths lengths = MessageLengths::from(send.descriptor, send.extended);
      const bool is_same = send.sfid == sfid && decode_data_message(sfid, send.descriptor) == message &&
                           lengths.second == message->data_length() && lengths.response == message->response_length();
      CHECK_MESSAGE(is_same, descriptor);
    }
  }
  CHECK(count > 1000);
}

TEST_CASE("a data message that the hardware lacks is refused") {
  const auto refuses = [](const DataMessage& message) {
    CHECK_THROWS_WITH_AS(encode_data_message(message), "the data port has no such message", Error);
  };
  refuses({.access = Access::write, .shape = DataShape::untyped, .lanes = 8, .components = 5});
  refuses({.access = Access::atomic, .shape = DataShape::untyped, .lanes = 8, .bytes = 8});
  refuses({.access = Access::atomic, .shape = DataShape::untyped, .long_addresses = true, .lanes = 16});
  refuses({.access = Access::write, .shape = DataShape::unaligned_block, .bytes = 32});
  refuses({.shape = DataShape::scratch, .bytes = 32, .scratch_register = 4096});
}

}  // namespace scoria::intel
