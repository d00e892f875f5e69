#include "backend_amd/emulator/emulator.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "backend_amd/emulator/checks/paths.h"
#include "backend_amd/emulator/translate.h"
#include "backend_amd/isa/printer.h"
#include "backend_amd/isa/registers.h"

namespace scoria::amd {

using namespace emulator;

namespace {

constexpr uint32_t max_lds_bytes = 65536;
constexpr uint32_t max_scratch_bytes = 1 << 18;
// What a shader finds in storage that nothing has written. As an f32 it is a NaN, and as an address it is unmapped.
constexpr int garbage_byte = 0xff;

struct BlockSteps {
  std::vector<Step> steps;
  Opcode last = Opcode::s_nop;
};

// Storage that only grows, aligned to cache lines.
class Dwords {
 public:
  uint32_t* reserve(size_t count) {
    if (count > 16 * lines_.size()) lines_.resize(divide_up(count, 16U));
    return reinterpret_cast<uint32_t*>(lines_.data());
  }

 private:
  struct alignas(64) Line : std::array<uint32_t, 16> {};
  std::vector<Line> lines_;
};

void spoil(uint32_t* dwords, size_t count) {
  if (count != 0) std::memset(dwords, garbage_byte, 4 * count);
}

struct RunningWave {
  Wave wave;
  Dwords vectors;
  Dwords scratch;
  const Path* path = nullptr;  // What it has run. Null once it has ended.
  Path spare;
};

// The edge by which the wave leaves a block.
unsigned edge_of(const Wave& wave, Opcode last) {
  switch (last) {
    case Opcode::s_cbranch_scc0: return !wave.scc;
    case Opcode::s_cbranch_scc1: return wave.scc;
    case Opcode::s_cbranch_vccz: return wave.mask(vcc.code) == 0;
    case Opcode::s_cbranch_vccnz: return wave.mask(vcc.code) != 0;
    case Opcode::s_cbranch_execz: return wave.active() == 0;
    case Opcode::s_cbranch_execnz: return wave.active() != 0;
    default: return 0;
  }
}

// Runs the steps, and gives an Error from the environment its place.
void run_steps(Wave& wave, std::span<const Step> steps) {
  auto step = steps.begin();
  try {
    for (; step != steps.end(); ++step) step->run(wave, *step);
  } catch (const Fault&) {
    throw;
  } catch (const Error& error) {
    wave.report(Rule::environment, *step, error.what());
  }
}

// A VGPR whose active lanes agree is shown as one value. Inactive lanes are dots.
std::string values_text(const Wave& wave, Operand reg) {
  if (!reg.is_vgpr()) return fmt::format("{:x}", wave.scalars[reg.code]);
  const uint32_t* lanes = wave.row(reg);
  const uint32_t first = lanes[std::countr_zero(wave.active()) % 64];
  std::string text;
  bool all_agree = wave.active() != 0;
  for (unsigned lane = 0; lane < wave.size; ++lane) {
    const bool is_active = (wave.active() >> lane & 1) != 0;
    text += is_active ? fmt::format(" {:x}", lanes[lane]) : " .";
    all_agree &= !is_active || lanes[lane] == first;
  }
  return all_agree ? fmt::format("{:x}", first) : '[' + text.substr(1) + ']';
}

void run_traced(Wave& wave, const Block& block, std::span<const Step> steps) {
  for (const Located& at : block.instructions) {
    const size_t count =
        std::find_if(steps.begin(), steps.end(), [&](const Step& s) { return s.origin != &at; }) - steps.begin();
    run_steps(wave, steps.first(count));
    steps = steps.subspan(count);
    std::string results;
    for (const RegisterRange range : registers_written(at.instruction, wave.size)) {
      for (unsigned i = 0; i < range.count; ++i) {
        const Operand reg = Operand{range.first} + i;
        results += fmt::format(" {}={}", register_name(reg, 1), values_text(wave, reg));
      }
    }
    if (info(at.instruction.opcode).has(trait::writes_scc)) results += wave.scc ? " scc=1" : " scc=0";
    wave.group->environment->trace(
        fmt::format("{:06x}: {}{}{}", at.offset, wave.group->flow->text_of(at), results.empty() ? "" : " ;", results));
  }
}

ProgramInfo validated(ProgramInfo info) {
  if ((info.wave_size != 32 && info.wave_size != 64) || info.entry % 4 != 0) {
    fail(ErrorKind::invalid_input, "{} has a wave size of {} and its entry at {}", info.name, info.wave_size,
         info.entry);
  }
  if (info.vgprs > max_vgprs || info.lds_bytes > max_lds_bytes || info.scratch_bytes > max_scratch_bytes) {
    fail(ErrorKind::over_limit, "{} declares {} VGPRs, {} bytes of LDS and {} of scratch; the limits are {}, {} and {}",
         info.name, info.vgprs, info.lds_bytes, info.scratch_bytes, max_vgprs, max_lds_bytes, max_scratch_bytes);
  }
  return info;
}

}  // namespace

struct Program::Contents {
  Contents(std::span<const uint32_t> code, ProgramInfo info) : flow(code, validated(std::move(info))), paths(flow) {
    for (const Block& block : flow.blocks) {
      BlockSteps& translated = blocks.emplace_back();
      translated.steps.reserve(block.instructions.size());
      for (const Located& at : block.instructions) translate(at, flow.info, translated.steps);
      translated.last = block.instructions.back().instruction.opcode;
    }
  }

  // Until its next barrier, or its end.
  void run(RunningWave& running, bool is_traced) {
    Wave& wave = running.wave;
    const Path* path = running.path;
    const std::atomic<bool>* stop = wave.group->environment->stop;
    for (unsigned edge = 0;;) {
      if (stop && *stop) fail(ErrorKind::over_limit, "{} was stopped", flow.info.name);
      path = &paths.follow(*path, edge, running.spare);
      const BlockSteps& block = blocks[path->state.block];
      is_traced ? run_traced(wave, flow.blocks[path->state.block], block.steps) : run_steps(wave, block.steps);
      if (block.last == Opcode::s_endpgm || block.last == Opcode::s_barrier) {
        running.path = block.last == Opcode::s_barrier ? path : nullptr;
        return;
      }
      edge = edge_of(wave, block.last);
    }
  }

  const Flow flow;
  Paths paths;
  std::vector<BlockSteps> blocks;
};

Program::Program(std::span<const uint32_t> code, ProgramInfo info)
    : contents_(std::make_unique<Contents>(code, std::move(info))) {}
Program::~Program() = default;
void Program::check_every_path() const { contents_->paths.explore_all(); }
const ProgramInfo& Program::info() const { return contents_->flow.info; }

struct Workgroup::Contents {
  Program::Contents* program = nullptr;
  Group group;
  Dwords lds;
  std::vector<std::unique_ptr<RunningWave>> waves;
  unsigned wave_count = 0;
};

Workgroup::Workgroup() : contents_(std::make_unique<Contents>()) {}
Workgroup::~Workgroup() = default;

void Workgroup::begin(const Program& program, const Environment& environment, unsigned wave_count) {
  Contents& c = *contents_;
  const ProgramInfo& info = program.info();
  const size_t lds_dwords = divide_up(info.lds_bytes, 4U);
  c.program = program.contents_.get();
  c.group = {&c.program->flow, &environment, {c.lds.reserve(lds_dwords), lds_dwords}};
  c.wave_count = wave_count;
  spoil(c.group.lds.data(), lds_dwords);

  while (c.waves.size() < wave_count) c.waves.push_back(std::make_unique<RunningWave>());
  for (unsigned index = 0; index < wave_count; ++index) {
    RunningWave& running = *c.waves[index];
    Wave& wave = running.wave;
    running.path = &c.program->paths.start();
    wave.group = &c.group;
    wave.index = index;
    wave.size = info.wave_size;
    wave.scc = false;
    spoil(wave.scalars.data(), Place::zero);  // That sets exec, too.
    wave.vectors = running.vectors.reserve((Place::temporary_rows + max_vgprs) * wave.size);
    spoil(wave.row(amd::vgpr(0)), info.vgprs * wave.size);
    wave.scratch_stride = align_up(info.scratch_bytes, 4U);
    uint32_t* scratch = running.scratch.reserve(wave.scratch_stride / 4 * wave.size);
    spoil(scratch, wave.scratch_stride / 4 * wave.size);
    wave.scratch = reinterpret_cast<std::byte*>(scratch);
  }
}

std::span<uint32_t> Workgroup::sgprs(unsigned wave) {
  return std::span(contents_->waves[wave]->wave.scalars).first(max_sgprs);
}

std::span<uint32_t> Workgroup::vgpr(unsigned wave, unsigned index) {
  const Wave& state = contents_->waves[wave]->wave;
  return {state.row(amd::vgpr(index)), state.size};
}

void Workgroup::set_exec(unsigned wave, uint64_t lanes) { contents_->waves[wave]->wave.set_mask(exec.code, lanes); }
std::span<uint32_t> Workgroup::lds() { return contents_->group.lds; }

void Workgroup::run() {
  Contents& c = *contents_;
  const Environment& environment = *c.group.environment;
  for (bool is_at_barrier = true; is_at_barrier;) {
    is_at_barrier = false;
    for (unsigned index = 0; index < c.wave_count; ++index) {
      RunningWave& running = *c.waves[index];
      if (running.path) c.program->run(running, environment.trace && index == environment.traced_wave);
      is_at_barrier |= running.path != nullptr;
    }
  }
}

}  // namespace scoria::amd
