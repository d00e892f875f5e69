#include "ir/passes/optimize/private_accesses.h"

#include "ir/fold.h"
#include "ir/walk.h"

namespace scoria::ir {
namespace {

// The offsets into a variable that a pointer may have.
struct Place {
  static constexpr uint32_t no_variable = UINT32_MAX;

  uint32_t variable = no_variable;
  uint32_t lowest = 0;
  uint32_t highest = 0;

  bool is_known() const { return variable != no_variable; }
  uint64_t address() const { return uint64_t{variable} << 32 | lowest; }
};

bool is_address_operand(const Use& use) {
  const Op op = use.user()->op;
  const bool follows =
      op == Op::load || op == Op::store || op == Op::ptr_offset || op == Op::ptr_element || op == Op::ptr_cast;
  return follows && use.index() == 0 && use.user()->space() == Space::private_;
}

class Finder {
 public:
  explicit Finder(const Shader& shader) : shader_(shader), places_(shader.id_count()) {
    found_.times.resize(shader.id_count());
  }

  PrivateAccesses run(const Impl& impl) {
    for_each_instr(impl.body, [&](Instr& instr) { visit(instr); });
    std::ranges::sort(found_.accesses, [](const PrivateAccess& a, const PrivateAccess& b) {
      return a.address != b.address ? a.address < b.address : a.time < b.time;
    });
    return std::move(found_);
  }

 private:
  void visit(Instr& instr) {
    found_.times[instr.id] = ++time_;
    if (instr.op == Op::variable_ptr && instr.space() == Space::private_) {
      return add_pointer(instr, {instr.get(Imm::variable)}, 0, 0);
    }
    if (instr.operands.empty() || !is_address_operand(instr.operands[0])) return;
    const Place base = places_[instr.operand(0)->id];
    if (!base.is_known()) return;
    switch (instr.op) {
      case Op::ptr_cast: return add_pointer(instr, base, 0, 0);
      case Op::ptr_offset: return add_pointer(instr, base, instr.get(Imm::offset), instr.get(Imm::offset));
      case Op::ptr_element: return add_element(instr, base);
      default: return add_access(instr, base);
    }
  }

  void add_element(Instr& element, Place base) {
    if (const auto offset = constant_offset(Expression::of(element)))
      return add_pointer(element, base, *offset, *offset);
    const uint64_t length = element.get(Imm::length);
    add_pointer(element, base, 0, length ? (length - 1) * element.get(Imm::stride) : UINT32_MAX);
  }

  void add_pointer(Instr& pointer, Place base, uint64_t least, uint64_t most) {
    found_.instrs.push_back(&pointer);
    if (base.highest + most >= shader_.variables[base.variable].size) return pin_variable(base.variable);
    places_[pointer.id] = {base.variable, static_cast<uint32_t>(base.lowest + least),
                           static_cast<uint32_t>(base.highest + most)};
    for (const Use& use : pointer.uses()) {
      if (!is_address_operand(use)) return pin_variable(base.variable);
    }
  }

  void add_access(Instr& access, Place place) {
    const bool is_load = access.op == Op::load;
    const uint32_t size = scalar_size(is_load ? access.bits : access.operand(1)->bits);
    const uint32_t extent = size * (is_load ? access.components : access.extra_operands().size());
    if (place.highest + extent > shader_.variables[place.variable].size) return pin_variable(place.variable);
    if (access.access() == Access::volatile_) return pin(place, extent, nullptr);
    if (place.lowest != place.highest) return pin(place, extent, &access);
    found_.instrs.push_back(&access);
    if (is_load) return add_load(access, place.address(), size);
    for (Use& use : access.extra_operands()) {
      found_.accesses.push_back({place.address() + size * (use.index() - 1), size, time_, nullptr, &use});
      found_.stores_pointer |= places_[use.def()->id].is_known();
    }
  }

  void add_load(Instr& load, uint64_t address, uint32_t size) {
    if (load.components == 1) return found_.accesses.push_back({address, size, time_, &load});
    for (const Use& use : load.uses()) {
      Instr* extract = use.user();
      found_.instrs.push_back(extract);
      found_.accesses.push_back({address + size * extract->get(Imm::component), size, time_, extract});
    }
  }

  void pin(Place place, uint32_t extent, Instr* indexed) {
    found_.accesses.push_back(
        {place.address(), place.highest - place.lowest + extent, time_, nullptr, nullptr, indexed});
  }

  void pin_variable(uint32_t variable) { pin({variable}, shader_.variables[variable].size, nullptr); }

  const Shader& shader_;
  std::vector<Place> places_;  // By id.
  uint32_t time_ = 0;
  PrivateAccesses found_;
};

}  // namespace

PrivateAccesses find_private_accesses(const Shader& shader, const Impl& impl) { return Finder(shader).run(impl); }

}  // namespace scoria::ir
