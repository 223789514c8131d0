#include "generators/simplify.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <set>

#include "generators/budget.hpp"
#include "generators/conform.hpp"
#include "generators/edit.hpp"

namespace isadiff {
namespace {

Edit changing(std::function<void(Case&)> change, Keep keep = Keep::head) {
  return [change = std::move(change), keep](const Case& c) { return edited(c, change, keep); };
}

Edit changing_tensor(const std::string& name, std::function<void(Tensor&)> change) {
  return changing([name, change = std::move(change)](Case& c) { change(c.tensor(name)); });
}

// Halving alone stalls on a bug that needs a remainder, so whole tiles are taken off too.
std::set<int64_t> smaller_sizes(int64_t size, int64_t simplest) {
  if (size < simplest) return {simplest, simplest + 1};
  std::set<int64_t> sizes{simplest,       simplest + 1, simplest + 2, size / 2,
                          (size + 1) / 2, size - 3,     size - 6};
  for (int64_t tile = 1; tile < size; tile *= 2) {
    sizes.insert({size - tile, tile, tile + 1});
    if (tile >= 4) sizes.insert({size % tile, size % tile + tile});
  }
  std::erase_if(sizes, [&](int64_t smaller) { return smaller < simplest || smaller >= size; });
  return sizes;
}

void add_size_edits(size_t param, size_t entry, const Case& c, const Contract& contract,
                    std::vector<Edit>& edits) {
  const ParamSpec& spec = c.op->params[param];
  const auto size = static_cast<int64_t>(c.params[param][entry]);
  std::set<double> allowed;
  for (const int64_t smaller : smaller_sizes(size, spec.simplest)) {
    const double nearest = nearest_allowed(contract, spec, smaller).value_or(size);
    if (nearest < size || (size < spec.simplest && nearest > size)) allowed.insert(nearest);
  }
  for (const double smaller : allowed) {
    const auto change = [=](Case& changed) {
      if (entry < changed.params[param].size()) changed.params[param][entry] = smaller;
    };
    edits.push_back(changing(change));
    if (std::holds_alternative<Values>(c.tensor("src").data))
      edits.push_back(changing(change, Keep::tail));
  }
}

// Some failures need two sizes to stay equal, or a window to keep fitting its input.
void add_joint_size_edits(const Case& c, std::vector<Edit>& edits) {
  const std::vector<ParamSpec>& specs = c.op->params;
  for (size_t a = 0; a < specs.size(); ++a) {
    for (size_t b = a + 1; b < specs.size(); ++b) {
      if (specs[a].kind != ParamKind::size || specs[b].kind != ParamKind::size ||
          specs[a].list != specs[b].list)
        continue;
      for (size_t entry = 0; entry < c.params[a].size(); ++entry) {
        const double room = std::min(c.params[a][entry] - specs[a].simplest,
                                     c.params[b][entry] - specs[b].simplest);
        if (room < 1) continue;
        for (const double less : std::set<double, std::greater<>>{room, std::ceil(room / 2), 1}) {
          edits.push_back(changing([=](Case& changed) {
            if (entry >= changed.params[a].size()) return;
            changed.params[a][entry] -= less;
            changed.params[b][entry] -= less;
          }));
        }
      }
    }
  }
}

// A failure that depends on a product of sizes, such as an index overflow, has a minimal case for
// each factorization. Moving a factor to a later size leads them all to one case.
void add_size_transfer_edits(const Case& c, std::vector<Edit>& edits) {
  constexpr double min_product = 4;
  std::vector<std::pair<size_t, size_t>> sizes;  // Parameter and entry.
  for (size_t param = 0; param < c.params.size(); ++param) {
    const ParamSpec& spec = c.op->params[param];
    if (spec.kind != ParamKind::size || spec.simplest != 1) continue;
    for (size_t entry = 0; entry < c.params[param].size(); ++entry) {
      if (c.params[param][entry] > 1) sizes.emplace_back(param, entry);
    }
  }
  for (size_t from = 0; from < sizes.size(); ++from) {
    for (size_t to = from + 1; to < sizes.size(); ++to) {
      const auto [from_param, from_entry] = sizes[from];
      const auto [to_param, to_entry] = sizes[to];
      const double product = c.params[from_param][from_entry] * c.params[to_param][to_entry];
      if (product < min_product) continue;
      const auto transfer = [=](Case& changed) {
        if (from_entry >= changed.params[from_param].size()) return;
        if (to_entry >= changed.params[to_param].size()) return;
        changed.params[from_param][from_entry] = 1;
        changed.params[to_param][to_entry] = product;
      };
      edits.emplace_back([=](const Case& call) { return edit_within_budget(call, transfer); });
    }
  }
}

void add_param_edits(const Case& c, std::vector<Edit>& edits) {
  for (size_t param = 0; param < c.params.size(); ++param) {
    const ParamSpec& spec = c.op->params[param];
    if (spec.kind == ParamKind::size || c.params[param][0] == spec.simplest) continue;
    edits.push_back(changing(
        [=, simplest = spec.simplest](Case& changed) { changed.params[param] = {simplest}; }));
    if (spec.kind == ParamKind::real && c.params[param][0] != 1) {
      edits.push_back(changing([=](Case& changed) { changed.params[param] = {1}; }));
    }
  }
}

// The sizes of a window constrain each other, so that none can shrink alone. This resets them all.
void add_window_reset_edit(const Case& c, std::vector<Edit>& edits) {
  const auto reset_window = [](Case& changed) {
    for (auto [spec, sizes] : std::views::zip(changed.op->params, changed.params)) {
      if (spec.list) std::ranges::fill(sizes, spec.simplest);
    }
  };
  Case reset = strip_data(c);
  reset_window(reset);
  if (std::ranges::count(c.op->params, true, &ParamSpec::list) > 1 && reset.params != c.params)
    edits.push_back(changing(reset_window));
}

// Earlier choices than the current one; add_param_edits has the first.
void add_choice_edits(const Case& c, std::vector<Edit>& edits) {
  for (size_t param = 0; param < c.params.size(); ++param) {
    if (c.op->params[param].kind != ParamKind::choice) continue;
    for (double choice = 1; choice < c.params[param][0]; ++choice)
      edits.push_back(changing([=](Case& changed) { changed.params[param] = {choice}; }));
  }
}

void add_post_op_edits(const Case& c, std::vector<Edit>& edits) {
  for (size_t position = 0; position < c.post_ops.size(); ++position) {
    edits.push_back(changing([=](Case& changed) { remove_post_op(changed, position); }));
    const Function function = c.post_ops[position].function;
    const PostOp simplest =
        is_eltwise(function) ? PostOp{}
                             : (is_binary(function) ? PostOp{Function::add} : PostOp{function, 1});
    if (c.post_ops[position] == simplest) continue;
    edits.push_back(changing([=](Case& changed) {
      if (position < changed.post_ops.size()) changed.post_ops[position] = simplest;
    }));
  }
}

// So that a failure which takes any special value shrinks to one case.
void infinities_to_nan(Tensor& tensor) {
  if (!tensor.has_data()) return;
  std::vector<double> numbers = numbers_of(tensor);
  std::ranges::replace_if(numbers, [](double x) { return std::isinf(x); }, std::nan(""));
  tensor.data = make_values(tensor.dtype, numbers);
}

void add_operand_edits(const Tensor& tensor, const OperandSpec& spec, std::vector<Edit>& edits) {
  const std::string& name = tensor.name;
  if (spec.optional)
    edits.push_back(changing([name](Case& changed) { remove_operand(changed, name); }));
  if (!spec.dtypes.empty() && tensor.dtype != spec.dtypes[0]) {
    edits.push_back(
        changing_tensor(name, [dtype = spec.dtypes[0]](Tensor& t) { set_type(t, dtype); }));
  }
  if (tensor.has_data() && range_of(tensor).infinity)
    edits.push_back(changing_tensor(name, infinities_to_nan));
  for (size_t dim = 0; dim < tensor.dims.size(); ++dim) {
    const int64_t simplest = spec.role == Role::side ? 1 : spec.dims[dim];
    if (!(spec.broadcast_dims >> dim & 1) || tensor.dims[dim] == simplest) continue;
    edits.push_back(changing_tensor(name, [=](Tensor& t) {
      Dims dims = t.dims;
      if (dim < dims.size()) dims[dim] = simplest;
      resize(t, dims);
    }));
  }
}

// Layouts that are one step plainer.
std::vector<Layout> plainer_layouts(const Tensor& tensor, const Contract& contract) {
  const Layout& layout = tensor.layout;
  if (layout == Layout{}) return {};
  std::vector<Layout> plainer{Layout{}};
  const std::vector<Layout> listed = contract.listed_layouts(tensor);
  if (!listed.empty() && listed[0] != layout && std::ranges::contains(listed, layout))
    plainer.push_back(listed[0]);
  const auto add = [&](const auto& change) {
    change(plainer.emplace_back(layout));
    plainer.back().normalize();
  };
  if (!layout.order.empty()) add([](Layout& changed) { changed.order.clear(); });
  for (size_t i = 0; i + 1 < layout.order.size(); ++i) {
    if (layout.order[i] > layout.order[i + 1])
      add([=](Layout& changed) { std::swap(changed.order[i], changed.order[i + 1]); });
  }
  for (size_t i = 0; i < layout.blocks.size(); ++i) {
    add([=](Layout& changed) { changed.blocks.erase(changed.blocks.begin() + i); });
  }
  for (size_t dim = 0; dim < layout.stride_padding.size(); ++dim) {
    const int64_t padding = layout.stride_padding[dim];
    for (const int64_t less : std::set<int64_t>{0, 1, padding / 2}) {
      if (less < padding) add([=](Layout& changed) { changed.stride_padding[dim] = less; });
    }
  }
  return plainer;
}

// Sets the layout of one operand, or of all that share it, as kernels often need them to.
Edit relaying(const Tensor& tensor, const Layout& layout, bool all_alike) {
  return changing([name = tensor.name, old = tensor.layout, rank = tensor.dims.size(), layout,
                   all_alike](Case& c) {
    for (Tensor& other : c.tensors) {
      if (other.layout == old && other.dims.size() == rank && (all_alike || other.name == name))
        other.layout = layout;
    }
  });
}

}  // namespace

Case strip_data(Case c) {
  for (Tensor& tensor : c.tensors) tensor.data = {};
  for (Case& call : c.earlier) call = strip_data(std::move(call));
  return c;
}

std::optional<Case> edit_within_budget(const Case& c, const std::function<void(Case&)>& change) {
  constexpr double small_cost = 1 << 22;
  const auto estimate_cost = [](const Case& problem) {
    return problem.work() + cost_per_element * count_stored_elements(problem);
  };
  const std::optional<Case> problem = edited(strip_data(c), change);
  if (!problem || estimate_cost(*problem) > std::max(small_cost, 4 * estimate_cost(c)))
    return std::nullopt;
  return edited(c, change);
}

std::vector<Edit> size_edits(const Case& c, const Contract& contract) {
  std::vector<Edit> edits;
  for (size_t entry = 0; entry < c.list_length() && c.list_length() > c.op->min_list_length;
       ++entry) {
    edits.emplace_back([entry](const Case& call) { return without_list_entry(call, entry); });
  }
  for (size_t param = 0; param < c.params.size(); ++param) {
    if (c.op->params[param].kind != ParamKind::size) continue;
    for (size_t entry = 0; entry < c.params[param].size(); ++entry)
      add_size_edits(param, entry, c, contract, edits);
  }
  add_joint_size_edits(c, edits);
  return edits;
}

std::vector<Edit> option_edits(const Case& c, const Contract& contract) {
  std::vector<Edit> edits;
  add_post_op_edits(c, edits);
  for (const OperandSpec& spec : c.operand_specs()) {
    if (const Tensor* tensor = c.find(spec.name)) add_operand_edits(*tensor, spec, edits);
  }
  add_param_edits(c, edits);
  for (const std::string_view types : contract.types()) {
    if (types == c.types()) break;
    edits.push_back(changing([types](Case& changed) { set_main_types(changed, types); }));
  }
  return edits;
}

std::vector<Edit> layout_edits(const Case& c, const Contract& contract) {
  std::vector<Edit> edits;
  if (c.in_place) edits.push_back(changing([](Case& changed) { changed.in_place = false; }));
  for (int threads = 1; threads < std::min(c.threads, 4); ++threads) {
    edits.push_back(changing([=](Case& changed) { changed.threads = threads; }));
  }
  for (const Tensor& tensor : c.tensors) {
    const bool shared = std::ranges::count(c.tensors, tensor.layout, &Tensor::layout) > 1;
    for (const Layout& layout : plainer_layouts(tensor, contract)) {
      if (shared) edits.push_back(relaying(tensor, layout, true));
      edits.push_back(relaying(tensor, layout, false));
    }
    const Placement now = tensor.placement;
    for (const Placement plainer :
         {Placement{}, Placement{true, 0}, Placement{true, 1}, Placement{false, 1}}) {
      if (std::pair(plainer.offset, plainer.at_start) >= std::pair(now.offset, now.at_start))
        continue;
      edits.push_back(
          changing_tensor(tensor.name, [=](Tensor& changed) { changed.placement = plainer; }));
    }
  }
  return edits;
}

std::vector<Edit> list_canonical_edits(const Case& c, const Contract& /*contract*/) {
  std::vector<Edit> edits;
  add_window_reset_edit(c, edits);
  add_choice_edits(c, edits);
  add_size_transfer_edits(c, edits);
  return edits;
}

std::vector<Edit> problem_edits(const Case& c, const Contract& contract) {
  std::vector<Edit> edits = option_edits(c, contract);
  for (const auto more : {layout_edits, size_edits})
    std::ranges::move(more(c, contract), std::back_inserter(edits));
  return edits;
}

}  // namespace isadiff
