// Breaks each rule, and then mends the code.
#include <doctest/doctest.h>

#include "backend_intel/isa/encoding.h"
#include "tests/backend_intel/emulator/machine.h"

namespace scoria::intel {
namespace {

// `text` has one [[bad||good]]. With the bad part it must break the rule, and with the good part none.
void check_rule(Rule rule, std::string_view complaint, const std::string& text, unsigned threads = 1) {
  CAPTURE(text);
  const size_t open = text.find("[[");
  const size_t middle = text.find("||", open);
  const size_t close = text.find("]]", middle);
  const auto run = [&](size_t from, size_t to) {
    Machine machine;
    machine.threads = threads;
    machine.run(text.substr(0, open) + text.substr(from, to - from) + text.substr(close + 2));
  };
  CHECK_NOTHROW(run(middle + 2, close));
  try {
    run(open + 2, middle);
    FAIL_CHECK("no fault");
  } catch (const Fault& fault) {
    const std::string message = fault.what();
    CHECK_MESSAGE((fault.rule() == rule && message.find(complaint) != std::string::npos), message);
  }
}

const std::string load = "send.dc1 (8|M0) r10 r2 null 0 0x02106E00 {$3}\n";
const std::string signal_barrier = "(W) send.gtwy (1|M0) null r0 null 0 0x02000004 {$0}\n";

std::string fillers(unsigned count) {
  std::string text;
  while (count-- > 0) text += "mov (8|M0) r30.0<1>:d 0:d\n";
  return text;
}

}  // namespace

TEST_CASE("a fault gives the shader, the offset and the instruction") {
  CHECK_THROWS_WITH_AS(Machine().run("mov (8|M0) r10.0<1>:d 1:d\n add (8|M0) r11.0<1>:d r10.0<8;8,1>:d 1:d"),
                       "test at offset 0x10, add (8|M0) r11.0<1>:d r10.0<8;8,1>:d 1:d: the instruction at 0x0 may not "
                       "have finished with r10: this needs @1",
                       Fault);
}

TEST_CASE("unknown code is a fault when a thread comes to it") {
  check_rule(Rule::unknown_encoding, "no instruction", "[[||(W) jmpi END]]\n illegal\n END:");
  check_rule(Rule::unknown_encoding, "no instruction", "mov (1|M0) r10.0<1>:[[q||d]] 0:d");
  check_rule(Rule::unknown_encoding, "no instruction", "mov (1|M0) r10.0<1>:ud [[tm0||sr0]].0<0;1,0>:ud");
  CHECK_THROWS_WITH_AS(Machine().run(iga_assemble("nop")), "test at offset 0x10: the code has ended", Fault);
}

TEST_CASE("an illegal region or indirect address is a fault") {
  check_rule(Rule::region, "crosses into another", "mov (8|M0) r10.0<1>:d r1.[[1||0]]<8;8,1>:d");
  check_rule(Rule::region, "overruns the accumulators", "mov (16|M0) null<[[2||1]]>:d 0:d {AccWrEn}");
  const std::string read = ":uw\n mov (8|M0) r10.0<1>:d r[a0.0]<8;8,1>:d {@1}";
  check_rule(Rule::region, "lane 7 has the register address 0x1000", "mov (1|M0) a0.0<1>:uw [[4068||4064]]" + read);
  check_rule(Rule::region, "lane 0 has the register address 0x2", "mov (1|M0) a0.0<1>:uw [[2||32]]" + read);
}

TEST_CASE("control flow that loses channels is a fault") {
  const std::string split = "cmp (8|M0) (lt)f0.0 null<1>:d r1.0<8;8,1>:d 4:d\n";
  check_rule(Rule::control_flow, "jumps over",
             split + "(f0.0) if (8|M0) A A\n (W) jmpi [[B||A]]\n A:\n endif (8|M0) B\n B:");
  check_rule(Rule::control_flow, "ends while channels 0xf0", split + R"((f0.0) if (8|M0) A A
    [[(W) send.ts (8|M0) null r127 null 0 0x02000010 {EOT}||]]
    A:
    endif (8|M0) B
    B:)");
  check_rule(Rule::control_flow, "leaves out", split + "(f0.0) if ([[4||8]]|M0) A A\n A:\n endif (8|M0) B\n B:");
  // iga64 would refuse this one.
  std::vector<uint64_t> code;
  encode({.opcode = Opcode::jmpi, .no_mask = true, .jip = 8}, code);
  CHECK_THROWS_WITH_AS(Machine().run(code), "test at offset 0x0, (W) jmpi 8: no instruction starts at its target",
                       Fault);
  check_rule(Rule::control_flow, "no while", "A:\n break (8|M0) B [[C||B]]\n B:\n while (8|M0) A\n C:");
  check_rule(Rule::control_flow, "wait behind", "A:\n nop\n halt (8|M0) B [[A||B]]\n B:");
  check_rule(Rule::control_flow, "goes backward", "goto[[.b||]] (8|M0) A A\n A:\n join (8|M0) B\n B:");
}

TEST_CASE("a malformed message is a fault") {
  check_rule(Rule::message, "sends 1 and receives 1", "send.dc1 (8|M0) r10 r2 null 0 0x02[[2||1]]06E00 {$0}");
  check_rule(Rule::message, "sends 2 and receives 0", "send.dc1 (8|M0) null r2 r1 [[0x80||0x40]] 0x02026E00 {$0}");
  check_rule(Rule::message, "no such data message", "send.dc1 (8|M0) r10 r2 null 0 0x02106[[F||E]]00 {$0}");
  check_rule(Rule::message, "only 8 lanes", "send.dc1 ([[16||8]]|M0) r10 r2 null 0 0x02106E00 {$0}");
  check_rule(Rule::message, "needs a header", "send.dc0 (8|M0) r10 r0 null 0 0x021[[0||8]]0200 {$0}");
  check_rule(Rule::message, "stateless binding", "send.dc1 (8|M0) r10 r3 null 0 0x04146E[[00||FF]] {$0}");
  check_rule(Rule::message, "not within r0 to r127", "send.dc1 (8|M0) [[r127||r125]] r2 null 0 0x02206C00 {$0}");
  check_rule(Rule::message, "r112 to r127", "(W) send.ts (8|M0) null [[r111||r112]] null 0 0x02000010 {EOT}");
  check_rule(Rule::message, "sends 1 and receives 1", R"((W) mov (1|M0) a0.0<1>:ud 0x02[[2||1]]06E00:ud
    send.dc1 (8|M0) r10 r2 null 0 a0.0 {@1,$0})");
}

TEST_CASE("a stray address is a fault") {
  const auto access = [](const std::string& offset, const std::string& binding) {
    return "add (8|M0) r5.0<1>:d r2.0<8;8,1>:d " + offset + ":d\n send.dc1 (8|M0) r10 r5 null 0 0x02106E" + binding +
           " {@1,$0}";
  };
  check_rule(Rule::address, "no allocation holds", access("[[100||96]]", "FF"));
  check_rule(Rule::address, "beyond the 64 bytes of shared memory", access("[[36||32]]", "FE"));
  check_rule(Rule::address, "not aligned", access("[[2||4]]", "00"));
  check_rule(Rule::address, "no allocation holds", "send.dc1 (8|M0) r10 [[r1||r3]] null 0 0x04146EFF {$0}");
}

TEST_CASE("a shared function that is missing or refuses is a fault") {
  check_rule(Rule::environment, "has no sampler", "[[send.smpl (8|M0) r10 r1 null 0 0x02420001 {$0}||]]");
  check_rule(Rule::environment, "has no storage images", "[[send.dc1 (8|M0) null r1 r5 0x100 0x06035002 {$0}||]]");
  check_rule(Rule::environment, "binding 1 is empty", "send.dc1 (8|M0) r10 r2 null 0 0x02106E0[[1||0]] {$0}");
}

TEST_CASE("a misused barrier is a fault") {
  check_rule(Rule::barrier, "has not signalled", "[[||" + signal_barrier + "]] sync.bar null");
  check_rule(Rule::barrier, "had no sync.bar", signal_barrier + "[[||sync.bar null]]\n" + signal_barrier);
  check_rule(Rule::barrier, "names barrier 1",
             "mov (1|M0) r0.2<1>:ud [[0x1000000||1]]:ud\n sync.nop null {@1}\n" + signal_barrier);
  check_rule(Rule::barrier, "a thread that has ended",
             "cmp (1|M0) (eq)f0.0 null<1>:d r0.1<0;1,0>:d [[1||2]]:d\n (W&f0.0) jmpi END\n" + signal_barrier +
                 "sync.bar null\n END:",
             2);
}

TEST_CASE("a missing or short distance is a fault") {
  const std::string write = "mov (8|M0) r10.0<1>:d 0:d\n";
  const std::string read = "mov (8|M0) r11.0<1>:d r10.0<8;8,1>:d ";
  check_rule(Rule::missing_distance, "needs @2", write + fillers(1) + read + "[[{@3}||{@2}]]");
  check_rule(Rule::missing_distance, "needs @7", write + fillers(9) + "[[||nop]]\n" + read);
  // Neither sync nor a send counts.
  check_rule(Rule::missing_distance, "needs @1", write + "sync.nop null\n" + signal_barrier + read + "[[{@2}||{@1}]]");
  check_rule(Rule::missing_distance, "with r10",
             "mov (4|M0) r10.[[0||1]]<2>:d 0:d\n mov (4|M0) r11.0<1>:d r10.0<2;1,0>:d");
  check_rule(Rule::missing_distance, "with r10", write + "[[||sync.nop null {@1}]]\n" + load);
  check_rule(Rule::missing_distance, "with r10", read + "\n[[||sync.nop null {@1}]]\n" + load);
  check_rule(Rule::missing_distance, "needs @3", write + "[[nop||(W) jmpi READ]]\n nop\n READ:\n" + read);
}

TEST_CASE("marks are checked on each path, and for the registers that a0 names at the time") {
  // Only the second thread loads.
  check_rule(Rule::token_destination, "needs $3.dst",
             "cmp (1|M0) (eq)f0.0 null<1>:d r0.1<0;1,0>:d 0:d\n (W&f0.0) jmpi READ\n" + load +
                 "READ:\n mov (8|M0) r11.0<1>:d r10.0<8;8,1>:d [[||{$3.dst}]]",
             2);
  // Only the second thread reads r10.
  check_rule(Rule::token_destination, "needs $3.dst",
             load + "mul (1|M0) a0.0<1>:uw r0.2<0;1,0>:uw [[320||32]]:uw\n mov (8|M0) r11.0<1>:d r[a0.0]<8;8,1>:d {@1}",
             2);
}

TEST_CASE("a missing or wrong token is a fault") {
  const std::string read = "mov (8|M0) r11.0<1>:d r10.0<8;8,1>:d ";
  check_rule(Rule::missing_token, "sets no token", "math.inv (8|M0) r10.0<1>:f r1.0<8;8,1>:f [[||{$1}]]");
  check_rule(Rule::token_destination, "needs $3.dst", load + read + "[[{$2.dst}||{$3.dst}]]");
  check_rule(Rule::token_destination, "needs $3.dst", load + read + "[[{$3.src}||{$3.dst}]]");
  check_rule(Rule::token_destination, "needs $3.dst", load + "mov (8|M0) r10.0<1>:d 0:d [[||{$3.dst}]]");
  check_rule(Rule::token_destination, "needs $3.dst", load + "sync.[[allrd||allwr]] null\n" + read);
  check_rule(Rule::token_destination, "needs $3.dst", load + "sync.allwr ($1,[[$2||$3]])\n" + read);
  check_rule(Rule::token_destination, "needs $3.dst",
             load + "math.inv (8|M0) r12.0<1>:f r1.0<8;8,1>:f {[[$2||$3]]}\n" + read);
  check_rule(Rule::token_source, "needs $3.src", load + "mov (8|M0) r2.0<1>:d 0:d [[||{$3.src}]]");
  check_rule(Rule::token_source, "needs $3.src", load + "sync.allrd ([[$2||$3]])\n mov (8|M0) r2.0<1>:d 0:d");
}

}  // namespace scoria::intel
