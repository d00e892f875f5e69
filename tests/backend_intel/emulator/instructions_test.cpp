// What ocloc's kernels do not reach.
#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "tests/backend_intel/emulator/machine.h"

namespace scoria::intel {
namespace {

using Row = Machine::Row;

// Each line writes the next dword from r10 on, through DST, and must give the value beside it. r5 holds 0x00f01234 and
// then 4, 8, 12 and so on.
void check_scalars(std::initializer_list<std::pair<std::string, uint32_t>> lines) {
  std::string text = "mov (8|M0) r5.0<1>:d r2.0<8;8,1>:d\n mov (1|M0) r5.0<1>:ud 0x00f01234:ud\n";
  unsigned index = 0;
  for (auto [line, expected] : lines) {
    text += line.replace(line.find("DST"), 3, fmt::format("r{}.0<1>", 10 + index++)) + " {@1}\n";
  }
  Machine machine;
  machine.run(text);
  index = 0;
  for (const auto& [line, expected] : lines) CHECK_MESSAGE(machine.row(10 + index++)[0] == expected, line);
}

struct Recorder : SharedFunction {
  Message last;
  std::vector<uint32_t> payload;

  void receive(const Message& message, const AddressSpace& /*memory*/) override {
    last = message;
    payload.assign(message.payload.begin(), message.payload.end());
    std::ranges::fill(message.response, 7);
  }
};

}  // namespace

TEST_CASE("bit fields, searches and averages") {
  check_scalars({
      {"bfe (1|M0) DST:ud r5.2<0;0>:ud r5.1<0;0>:ud r5.0<0>:ud", 0x23},
      {"bfe (1|M0) DST:d r5.2<0;0>:d r5.4<0;0>:d r5.0<0>:d", 0xfffffff0},
      {"bfi1 (1|M0) DST:ud r5.2<0;1,0>:ud 4:ud", 0xff0},
      {"bfi2 (1|M0) DST:ud r12.0<0;0>:ud r5.7<0;0>:ud r5.0<0>:ud", 0x00f011c4},
      {"fbh (1|M0) DST:ud r5.0<0;1,0>:ud", 8},
      {"fbh (1|M0) DST:ud -16:d", 28},
      {"fbh (1|M0) DST:ud -1:d", ~0U},
      {"fbl (1|M0) DST:ud r5.0<0;1,0>:ud", 2},
      {"fbl (1|M0) DST:ud 0:ud", ~0U},
      {"ror (1|M0) DST:ud r5.0<0;1,0>:ud 8:ud", 0x3400f012},
      {"avg (1|M0) DST:d r5.1<0;1,0>:d -9:d", ~1U},
      {"csel (1|M0) (gt)f0.0 DST:d r5.1<0;0>:d r5.2<0;0>:d -r5.3<0>:d", 8},
      {"mul (1|M0) acc0.0<1>:d r5.1<0;1,0>:d 3:w\n mac (1|M0) DST:d r5.2<0;1,0>:d 5:w", 52},
  });
}

TEST_CASE("cr0 sets the rounding mode and whether denormals are kept") {
  check_scalars({
      {"mov (1|M0) DST:f r5.1<0;1,0>:f", 4},
      {"add (1|M0) DST:f r5.1<0;1,0>:f 0.0:f", 0},
      {"frc (1|M0) DST:f -0.25:f", 0x3f400000},
      {"mov (1|M0) DST:f 0x1ffffff:ud", 0x4c000000},
      {"mov (1|M0) cr0.0<1>:ud 0xb0:ud\n mov (1|M0) DST:f 0x1ffffff:ud", 0x4bffffff},
      {"add (1|M0) DST:f r5.1<0;1,0>:f 0.0:f", 4},
      {"mov (1|M0) DST:hf 1e9:f", 0xcdcd7bff},
      {"rnde (1|M0) DST:f 3.5:f", 0x40800000},
  });
}

TEST_CASE("vector immediates give each lane its own value") {
  Machine machine;
  machine.run("mov (4|M0) r10.0<1>:f 0xc0383000:vf\n mov (8|M0) r10.8<1>:w 0x89ab3210:v");
  CHECK(machine.row(10) == Row{0, 0x3f800000, 0x3fc00000, 0xc0000000, 0x10000, 0x30002, 0xfffafffb, 0xfff8fff9});
}

TEST_CASE("a predicate can combine channels, or both flags") {
  Machine machine;
  machine.run(R"(
    mov (1|M0) f0.0<1>:uw 0x1e:uw
    mov (1|M0) f1.0<1>:uw 0x33:uw
    mov (8|M0) r10.0<1>:d 0:d
    (f0.0.any2h) or (8|M0) r10.0<1>:d r10.0<8;8,1>:d 1:d {@1}
    (~f0.0.all2h) or (8|M0) r10.0<1>:d r10.0<8;8,1>:d 2:d {@1}
    (f0.0.allv) or (8|M0) r10.0<1>:d r10.0<8;8,1>:d 4:d {@1}
    (f0.0.anyv) or (8|M0) r10.0<1>:d r10.0<8;8,1>:d 8:d {@1})");
  CHECK(machine.row(10) == Row{11, 15, 9, 9, 15, 11, 2, 2});
}

TEST_CASE("channels continue, break and halt on their own, and those never dispatched stay off") {
  Machine machine;
  machine.dispatch_mask = 0x7f;
  machine.run(R"(
    (W) mov (16|M0) r10.0<1>:d 0:d
    LOOP:
    add (8|M0) r11.0<1>:d r11.0<8;8,1>:d 1:d {@1}
    cmp (8|M0) (eq)f0.0 null<1>:d r11.0<8;8,1>:d 2:d {@1}
    (f0.0) cont (8|M0) WHILE WHILE
    cmp (8|M0) (gt)f0.0 null<1>:d r11.0<8;8,1>:d r1.0<8;8,1>:d
    (f0.0) break (8|M0) WHILE WHILE
    add (8|M0) r10.0<1>:d r10.0<8;8,1>:d r11.0<8;8,1>:d
    cmp (8|M0) (eq)f0.0 null<1>:d r11.0<8;8,1>:d 5:d
    (f0.0) halt (8|M0) WHILE END
    WHILE:
    while (8|M0) LOOP
    add (8|M0) r10.0<1>:d r10.0<8;8,1>:d 100:d {@1}
    (W) mov (1|M0) r12.0<1>:ud ce<0;1,0>:ud
    END:
    (W) mov (1|M0) r12.1<1>:ud ce<0;1,0>:ud)");
  CHECK(machine.row(10) == Row{100, 101, 101, 104, 108, 13, 13, 0});
  CHECK(machine.row(12)[0] == 0x1f);
  CHECK(machine.row(12)[1] == 0x7f);
}

TEST_CASE("past the end of a buffer surface, reads give zero and writes are dropped") {
  Machine machine;
  std::ranges::fill(machine.data, 9);
  machine.run(R"(
    add (8|M0) r5.0<1>:d r2.0<8;8,1>:d 48:d
    send.dc1 (8|M0) r10 r5 null 0 0x02106E00 {@1,$0}
    send.dc1 (8|M0) null r5 r1 0x40 0x02026E00 {$1})");
  CHECK(machine.row(10) == Row{9, 9, 9, 9, 0, 0, 0, 0});
  CHECK(machine.data[15] == 3);
  CHECK(machine.data[16] == 9);
}

TEST_CASE("a stateless block message adds the thread's scratch offset") {
  Machine machine;
  machine.environment.general_state_base -= 2048;
  machine.run(R"(
    mov (1|M0) r0.5<1>:ud 0x807:ud
    mov (1|M0) r0.2<1>:ud 2:ud
    (W) send.dc0 (8|M0) null r0 r1 0x40 0x020A02FD {@1,$0}
    (W) send.dc0 (8|M0) r10 r0 null 0 0x021802FD {$1})");
  CHECK(machine.data[11] == 3);
  CHECK(machine.row(10) == machine.row(1));
}

TEST_CASE("a scratch message has its offset in the descriptor, and without (W) moves only the enabled lanes") {
  Machine machine;
  machine.environment.general_state_base -= 1024;
  machine.dispatch_mask = 0x0f;
  machine.run(R"(
    (W) mov (1|M0) r0.5<1>:ud 0x400:ud
    send.dc0 (8|M0) null r0 r1 0x40 0x020F0002 {@1,$0}
    (W) send.dc0 (8|M0) r10 r0 null 0 0x022D1001 {$1})");
  CHECK(machine.data[19] == 3);
  CHECK(machine.row(11) == Row{0, 1, 2, 3, 0, 0, 0, 0});
}

TEST_CASE("a bindless surface is named in a0, anew each time") {
  Machine machine;
  std::iota(machine.data.begin(), machine.data.end(), 0);
  machine.run(R"(
    (W) mov (1|M0) a0.2<1>:ud 0xa000:ud
    AGAIN:
    sync.allwr null
    mov (8|M0) r11.0<1>:d r10.0<8;8,1>:d
    send.dc1 (8|M0) r10 r2 null a0.2 0x02106EFC {@1,$0}
    (W) add (1|M0) a0.2<1>:ud a0.2<0;1,0>:ud 0x10000:ud
    (W) cmp (1|M0) (lt)f0.0 null<1>:ud a0.2<0;1,0>:ud 0x20000:ud
    (W&f0.0) jmpi AGAIN)");
  CHECK(machine.row(11) == Row{10, 11, 12, 13, 14, 15, 16, 17});
  CHECK(machine.row(10) == Row{26, 27, 28, 29, 30, 31, 0, 0});
}

TEST_CASE("blocks and 64-bit atomics take long addresses") {
  Machine machine;
  std::iota(machine.data.begin(), machine.data.end(), UINT32_MAX - 1);
  machine.dispatch_mask = 0x05;
  machine.run(R"(
    (W) mov (2|M0) r5.0<1>:ud r3.2<1;1,0>:ud
    (W) send.dc1 (8|M0) r10 r5 null 0 0x021D0AFF {@1,$0}
    (W) mov (16|M0) r6.0<1>:ud 2:ud
    send.dc1 (8|M0) r12 r3 r6 0x80 0x0424B7FF {@1,$1}
    (W) send.dc1 (8|M0) null r3 r1 0x40 0x020D40FF {$2})");
  CHECK(machine.row(10) == Row{UINT32_MAX, 0, 1, 2, 3, 4, 5, 6});
  CHECK(machine.row(12) == Row{UINT32_MAX - 1, UINT32_MAX, 0xcdcdcdcd, 0xcdcdcdcd, 0, 1, 0xcdcdcdcd, 0xcdcdcdcd});
  CHECK(std::vector(machine.data.begin(), machine.data.begin() + 5) == std::vector<uint32_t>{0, 1, 2, 3, 2});
  machine.data[0] = UINT32_MAX;
  machine.run("(W) mov (16|M0) r6.0<1>:ud 2:ud\n send.dc1 (8|M0) null r3 r6 0x80 0x040497FF {@1,$1}");
  CHECK(std::vector(machine.data.begin(), machine.data.begin() + 5) == std::vector<uint32_t>{1, 4, 4, 5, 2});
}

TEST_CASE("the sampler, the interpolator, the URB and the render cache get their messages") {
  Machine machine;
  Recorder sampler;
  Recorder interpolator;
  Recorder urb;
  Recorder render_cache;
  machine.environment.sampler = &sampler;
  machine.environment.interpolator = &interpolator;
  machine.environment.urb = &urb;
  machine.environment.render_cache = &render_cache;
  machine.dispatch_mask = 0x3c;
  machine.run(R"(
    send.smpl (8|M0) r112 r2 r1 0x40 0x02420001 {$0}
    send.pixi (8|M0) r10 r0 null 0 0x02202000 {$2}
    send.urb (4|M4) null r0 null 0 0x02080007 {$1}
    sync.nop null {$0.dst}
    sendc.rc (8|M0) null r112 null 0 0x08031400 {EOT})");
  REQUIRE(sampler.payload.size() == 16);
  CHECK(sampler.payload[7] == 28);
  CHECK(sampler.payload[15] == 7);
  CHECK(sampler.last.descriptor == 0x02420001);
  CHECK(sampler.last.enabled == 0x3c);
  CHECK(interpolator.last.response.size() == 16);
  CHECK(urb.last.first_channel == 4);
  CHECK(urb.last.enabled == 3);
  CHECK(render_cache.last.end_of_thread);
  CHECK(render_cache.payload == std::vector<uint32_t>(32, 7));
}

TEST_CASE("a trace has a line for each instruction of one thread, with what it wrote") {
  Machine machine;
  std::vector<std::string> lines;
  machine.threads = 2;
  machine.environment.traced_thread = 1;
  machine.environment.trace = [&](std::string_view line) { lines.emplace_back(line); };
  machine.run("mov (2|M0) r1.0<1>:d r0.1<0;1,0>:d");
  REQUIRE(lines.size() == 2);
  CHECK(lines[0] ==
        "0x0000 [00000003] mov (2|M0) r1.0<1>:d r0.1<0;1,0>:d  r1 = 00000001 00000001 00000002 00000003 00000004 "
        "00000005 00000006 00000007");
}

}  // namespace scoria::intel
