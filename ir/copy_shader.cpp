#include "ir/copy_shader.h"

#include "ir/edit.h"

namespace scoria::ir {
namespace {

// Every operand is defined before its user, so one sweep does it.
class Copier {
 public:
  Copier(const Shader& original, Shader& shader) : shader_(shader), copies_(original.id_count()) {}

  void copy_block(const Block& original, Block& block) {
    for (const Instr& instr : original.instrs()) {
      Instr& copy = copy_alone(instr);
      insert(copy, Cursor::at_end(block));
      record(instr, &copy);
      if (const Construct* construct = instr.as_construct()) copy_contents(*construct, *copy.as_construct());
    }
  }

 private:
  Instr& copy_alone(const Instr& instr) {
    operands_.clear();
    for (const Use& use : instr.operands) {
      Value& copy = copies_[use.def()->id];
      if (!copy) copy = shader_.constant(use.def()->bits, use.def()->literal());
      operands_.push_back(copy);
    }
    if (const Jump* jump = instr.as_jump()) {
      return *shader_.create_jump(instr.op, *copies_[jump->target->id]->as_construct(), operands_);
    }
    return *shader_.create(instr.op, instr.bits, instr.components, operands_, instr.immediates);
  }

  void copy_contents(const Construct& construct, Construct& copy) {
    for (Value phi : construct.header_phis) record(*phi, shader_.add_header_phi(copy, phi->bits));
    for (size_t i = 0; i < construct.blocks().size(); ++i) copy_block(construct.arms[i], copy.arms[i]);
    for (Value phi : construct.phis) record(*phi, shader_.add_phi(copy, phi->bits));
  }

  void record(const Instr& original, Value copy) {
    copy->exact = original.exact;
    copy->location = original.location;
    copies_[original.id] = copy;
  }

  Shader& shader_;
  std::vector<Value> copies_;    // By the original's id.
  std::vector<Value> operands_;  // For the copy in hand.
};

}  // namespace

std::unique_ptr<Shader> copy_shader(const Shader& original) {
  auto shader = std::make_unique<Shader>();
  shader->info = original.info;
  shader->source_name = original.source_name;
  shader->files = original.files;
  shader->locations = original.locations;
  shader->variables = original.variables;
  shader->captures = original.captures;
  Function& entry = shader->functions.emplace_back(Function{.name = original.functions[original.entry_point].name});
  Copier(original, *shader).copy_block(get_entrypoint(original).body, entry.impl.body);
  return shader;
}

}  // namespace scoria::ir
