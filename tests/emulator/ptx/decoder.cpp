// Reads the body of a function, and appends its instructions to a kernel.
#include <cctype>
#include <memory>

#include <cxxabi.h>

#include "tests/emulator/ptx/instruction_set.hpp"
#include "tests/emulator/ptx/symbols.hpp"
#include "tests/emulator/stop.hpp"

namespace lytikos::emulator {
namespace {

/// A deeper call is taken for recursion, which inlining cannot serve.
constexpr int deepest_call = 12;

Statement split_opcode(std::string_view word) {
  Statement statement;
  statement.opcode = word.substr(0, word.find('.'));
  for (word.remove_prefix(statement.opcode.size()); !word.empty();) {
    const std::string_view part = word.substr(1, word.find('.', 1) - 1);
    (is_type(part) ? statement.types : statement.modifiers).push_back(part);
    word.remove_prefix(1 + part.size());
  }
  return statement;
}

class Decoder {
 public:
  /// `arguments` gives the addresses of the function's parameters and results.
  Decoder(const Module& module, Kernel& kernel, Symbols& symbols, const Function& function,
          ByName<Operand> arguments, int depth)
      : module_(module),
        kernel_(kernel),
        symbols_(symbols),
        lexer_(function.body),
        scopes_{std::move(arguments)},
        depth_(depth) {}

  void decode() {
    while (!scopes_.empty()) {
      if (lexer_.accept('{')) scopes_.emplace_back();
      else if (lexer_.accept('}')) scopes_.pop_back();
      else if (lexer_.peek() == '.') read_directive();
      else if (!lexer_.accept(';')) read_label_or_instruction();
    }
    labels_[end_label] = kernel_.code.size();
    for (const auto& [position, label] : branches_) {
      const bool is_table = tables_.contains(label);
      for (const std::string_view target : is_table ? tables_[label] : std::vector{label})
        kernel_.code[position].targets.push_back(labels_.at(target));
    }
  }

 private:
  static constexpr std::string_view end_label = "the end";

  void read_directive() {
    const std::string_view directive = lexer_.next();
    if (directive == ".loc") return lexer_.skip_past('\n');
    if (directive == ".reg") {
      while (lexer_.peek() == '.') lexer_.next();
      do {
        scopes_.back()[lexer_.next()] = symbols_.new_register();
      } while (lexer_.accept(','));
    } else if (directive == ".local" || directive == ".param" || directive == ".shared") {
      const Variable variable = read_variable(lexer_);
      scopes_.back()[variable.name] =
          directive == ".shared" ? symbols_.shared(variable) : symbols_.local(variable);
    } else if (directive == ".branchtargets") {
      do {
        tables_[last_label_].push_back(lexer_.next());
      } while (lexer_.accept(','));
    }
    lexer_.skip_past(';');
  }

  void read_label_or_instruction() {
    Instruction instruction;
    instruction.text = lexer_.position();
    names_are_known_ = true;
    if (lexer_.accept('@')) {
      instruction.is_guarded = true;
      instruction.guard_is_negated = lexer_.accept('!');
      instruction.guard = read_operand();
    }
    const std::string_view word = lexer_.next();
    if (lexer_.accept(':')) {
      labels_[last_label_ = word] = kernel_.code.size();
      return;
    }
    Statement statement = split_opcode(word);
    if (statement.opcode == "call") return read_call(instruction);
    if (statement.opcode == "exit") {
      instruction.control = Control::exit;
    } else if (statement.opcode == "ret") {
      branch(instruction, Control::branch, end_label);
    } else if (statement.opcode == "bra") {
      branch(instruction, Control::branch, lexer_.next());
    } else if (statement.opcode == "brx") {
      instruction.operands[0] = read_operand();
      lexer_.accept(',');
      branch(instruction, Control::indexed_branch, lexer_.next());
    } else {
      read_arguments(statement, instruction);
      if (names_are_known_) choose_action(statement, instruction);
      else instruction.action = stop_at_unknown;
    }
    kernel_.code.push_back(std::move(instruction));
  }

  void branch(Instruction& instruction, Control control, std::string_view label) {
    instruction.control = control;
    branches_.emplace_back(kernel_.code.size(), label);
  }

  Operand read_operand() {
    if (lexer_.peek() == '-' || std::isdigit(lexer_.peek()) != 0)
      return symbols_.constant(lexer_.number());
    const std::optional<Operand> operand = symbols_.find(scopes_, lexer_.next());
    if (!operand) names_are_known_ = false;
    return operand.value_or(Operand());
  }

  /// Reads operands up to the closing mark.
  std::vector<Operand> read_list(char closing) {
    std::vector<Operand> list;
    for (; !lexer_.accept(closing); lexer_.accept(',')) list.push_back(read_operand());
    return list;
  }

  void read_arguments(Statement& statement, Instruction& instruction) {
    std::vector<Operand> operands;
    for (; !lexer_.accept(';'); lexer_.accept(',')) {
      if (lexer_.accept('[')) {
        instruction.address = read_operand();
        if (lexer_.accept('+')) instruction.offset = static_cast<std::int64_t>(lexer_.number());
        lexer_.skip_past(']');
        continue;
      }
      if (lexer_.accept('!')) instruction.operand_is_negated = true;
      std::vector<Operand> group =
          lexer_.accept('{') ? read_list('}') : std::vector{read_operand()};
      if (lexer_.accept('|')) group.push_back(read_operand());
      statement.widths.push_back(static_cast<int>(group.size()));
      operands.insert(operands.end(), group.begin(), group.end());
    }
    // The last operand of a warp's collective names its members.
    if (!operands.empty()) instruction.members = operands.back();
    operands.resize(instruction.operands.size());
    std::copy(operands.begin(), operands.end(), instruction.operands.begin());
  }

  /// Reads `call (results), function, (arguments);`.
  void read_call(Instruction& instruction) {
    const auto read_part = [&] {
      std::vector<Operand> list = lexer_.accept('(') ? read_list(')') : std::vector<Operand>();
      lexer_.accept(',');
      return list;
    };
    const std::vector<Operand> results = read_part();
    const std::string_view name = lexer_.next();
    lexer_.accept(',');
    const std::vector<Operand> arguments = read_part();
    lexer_.skip_past(';');

    const auto callee = module_.functions.find(name);
    if (callee == module_.functions.end() || depth_ == deepest_call || instruction.is_guarded) {
      instruction.action = builtin_action(name);
      if (instruction.action != nullptr) instruction.address = arguments.front();
      else instruction.action = stop_at_unknown;
      return kernel_.code.push_back(instruction);
    }
    const Function& function = callee->second;
    ByName<Operand> addresses;
    for (std::size_t n = 0; n < results.size(); ++n)
      addresses[function.results[n].name] = results[n];
    for (std::size_t n = 0; n < arguments.size(); ++n)
      addresses[function.parameters[n].name] = arguments[n];
    Decoder(module_, kernel_, symbols_, function, std::move(addresses), depth_ + 1).decode();
  }

  const Module& module_;
  Kernel& kernel_;
  Symbols& symbols_;
  Lexer lexer_;
  Scopes scopes_;
  int depth_;
  bool names_are_known_ = true;

  ByName<std::uint32_t> labels_;
  std::string_view last_label_;
  /// The labels among which an indexed branch chooses.
  ByName<std::vector<std::string_view>> tables_;
  std::vector<std::pair<std::size_t, std::string_view>> branches_;
};

std::string demangled(const std::string& name) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

}  // namespace

Kernel decode_kernel(const Module& module, const std::string& name) {
  Kernel kernel;
  kernel.name = demangled(name);
  if (!module.functions.contains(name) || !module.code.resources.contains(name))
    stop("the program must hold both PTX and machine code for " + kernel.name);
  const Function& entry = module.functions.at(name);
  kernel.resources = module.code.resources.at(name);
  kernel.most_threads = entry.most_threads;

  Symbols symbols(module, kernel);
  ByName<Operand> parameters;
  for (const Variable& variable : entry.parameters)
    parameters[variable.name] = symbols.parameter(variable);
  Decoder(module, kernel, symbols, entry, std::move(parameters), 0).decode();
  kernel.code.emplace_back().control = Control::exit;
  symbols.finish();
  return kernel;
}

}  // namespace lytikos::emulator
