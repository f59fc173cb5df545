#include "tests/emulator/ptx/symbols.hpp"

#include <cctype>

namespace lytikos::emulator {
namespace {

/// The first constant is the address of dynamic shared memory.
constexpr Operand dynamic_shared{0, true};

std::uint32_t aligned_for_any_type(std::uint32_t bytes) { return (bytes + 15) / 16 * 16; }

}  // namespace

Symbols::Symbols(const Module& module, Kernel& kernel) : module_(module), kernel_(kernel) {
  kernel_.constants.resize(1);
}

Operand Symbols::constant(std::uint64_t value) {
  const Operand next{static_cast<std::uint32_t>(kernel_.constants.size()), true};
  const auto [entry, is_new] = constants_.try_emplace(value, next);
  if (is_new) kernel_.constants.emplace_back().fill(value);
  return entry->second;
}

Operand Symbols::parameter(const Variable& variable) {
  const std::uint32_t offset = variable.place_after(kernel_.parameter_bytes);
  kernel_.parameters.push_back({offset, variable.bytes});
  return constant(window_of(Space::parameter) | offset);
}

Operand Symbols::local(const Variable& variable) {
  return constant(window_of(Space::local) | variable.place_after(kernel_.local_bytes));
}

Operand Symbols::shared(const Variable& variable) {
  if (variable.bytes == 0) return dynamic_shared;
  if (!shared_.contains(variable.name))
    shared_[variable.name] = constant(variable.place_after(kernel_.static_shared_bytes));
  return shared_[variable.name];
}

std::optional<Operand> Symbols::special_register(std::string_view name) {
  using Kind = SpecialRegister::Kind;
  static const ByName<Kind> kinds{
      {"%tid", Kind::thread},  {"%ntid", Kind::threads},
      {"%ctaid", Kind::block}, {"%nctaid", Kind::blocks},
      {"%laneid", Kind::lane}, {"%lanemask_lt", Kind::lanes_below},
      {"%warpid", Kind::warp}, {"%dynamic_smem_size", Kind::dynamic_bytes}};
  const auto kind = kinds.find(name.substr(0, name.find('.')));
  if (kind == kinds.end()) return std::nullopt;
  if (!special_.contains(name)) {
    special_[name] = new_register();
    const int axis = name.ends_with(".y") ? 1 : name.ends_with(".z") ? 2 : 0;
    kernel_.special_registers.push_back({kind->second, axis, special_[name]});
  }
  return special_[name];
}

std::optional<Operand> Symbols::find(Scopes& scopes, std::string_view name) {
  for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
    if (const auto found = scope->find(name); found != scope->end()) return found->second;
  }
  // A declaration such as `.reg .b32 %r<9>` gives many registers. Each is made on first use.
  const std::string_view family = name.substr(0, name.find_last_not_of("0123456789") + 1);
  for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
    if (scope->contains(family)) return (*scope)[name] = new_register();
  }
  if (name == "_") return Operand();
  if (name == "WARP_SZ") return constant(warp_size);
  if (module_.globals.contains(name)) return constant(module_.globals.at(name));
  if (module_.shared_variables.contains(name)) return shared(module_.shared_variables.at(name));
  return special_register(name);
}

void Symbols::finish() {
  kernel_.local_bytes = aligned_for_any_type(kernel_.local_bytes);
  kernel_.static_shared_bytes = aligned_for_any_type(kernel_.static_shared_bytes);
  kernel_.constants[dynamic_shared.index].fill(kernel_.static_shared_bytes);
}

}  // namespace lytikos::emulator
