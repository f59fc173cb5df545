#include <Teuchos_StrUtils.hpp>

#include <lytikos/sparse/settings.hpp>
#include <lytikos/trilinos/solver_names.hpp>

namespace lytikos::trilinos {

std::vector<std::string> solver_names() {
  return {"LU", "Cholesky", "LDLT", "BiCG", "COCG", "BiCGSTAB", "GMRES"};
}

std::string solver_named(const std::string& name) {
  std::string known;
  for (const std::string& each : solver_names()) {
    if (Teuchos::StrUtils::allCaps(each) == Teuchos::StrUtils::allCaps(name)) return each;
    known.append(known.empty() ? "" : ", ").append(each);
  }
  throw InvalidArgument("Lytikos has no solver \"" + name + "\", but has " + known);
}

bool is_direct_solver(const std::string& name) {
  return name == "LU" || name == "Cholesky" || name == "LDLT";
}

Teuchos::ParameterList named_solver_parameters(const Teuchos::ParameterList& given) {
  Teuchos::ParameterList list;
  list.set(tolerance_setting.parameter, 1e-8)
      .set(iterations_setting.parameter, 1000)
      .set(restart_setting.parameter, KrylovOptions().restart)
      .sublist("Lytikos");
  for (auto each = given.begin(); each != given.end(); ++each) {
    const std::string& name = given.name(each);
    if (list.isParameter(name)) list.setEntry(name, given.getEntry(name));
  }
  return list;
}

Teuchos::ParameterList own_parameters(const std::string& name,
                                      const Teuchos::ParameterList& given) {
  Teuchos::ParameterList shared = named_solver_parameters(given);
  Teuchos::ParameterList own = shared.sublist("Lytikos");
  if (is_direct_solver(name)) return own.set("Factorization", name);
  shared.remove("Lytikos");
  shared.set("Symmetric", name == "COCG");
  return own.setParametersNotAlreadySet(shared).set(method_setting.parameter, name);
}

}  // namespace lytikos::trilinos
