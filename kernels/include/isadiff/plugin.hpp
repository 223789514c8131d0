// A C++ layer over plugin.h: lookups by name, lambdas as kernels, exceptions as statuses.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "plugin.h"

namespace isadiff::plugin {

// Thrown for a problem or tier that the library does not implement. Anything else is an `error`.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

inline constexpr char other_type_code = '?';
inline constexpr char wide_type_code = 'w';

// The character for `Type` in a signature; see ISADIFF_SIGNATURE_FOLLOWS.
template <class Type>
constexpr char get_type_code() {
  if constexpr (std::is_void_v<Type> || std::is_pointer_v<Type> || std::is_reference_v<Type>) {
    return '8';
  } else if constexpr (std::is_same_v<Type, float> || std::is_same_v<Type, double>) {
    return sizeof(Type) == sizeof(float) ? 'f' : 'd';
  } else if constexpr (std::is_integral_v<Type> || std::is_enum_v<Type>) {
    return sizeof(Type) <= 8 ? static_cast<char>('0' + sizeof(Type)) : other_type_code;
  } else if constexpr (requires { sizeof(Type); }) {
    return sizeof(Type) > 16 ? wide_type_code : other_type_code;
  } else {
    return wide_type_code;  // An SVE vector, which has no size.
  }
}

template <class... Types>
inline constexpr std::array<char, sizeof...(Types) + 1> signature{get_type_code<Types>()..., '\0'};

template <char Code, class... Types>
inline constexpr bool has_type_code = ((get_type_code<Types>() == Code) || ...);

}  // namespace detail

class Call {
 public:
  explicit Call(isadiff_call& call) : call_(&call) {}

  const isadiff_call* operator->() const { return call_; }

  std::span<const isadiff_tensor> tensors() const {
    return {call_->tensors, static_cast<size_t>(call_->tensor_count)};
  }
  std::span<const isadiff_post_op> post_ops() const {
    return {call_->post_ops, static_cast<size_t>(call_->post_op_count)};
  }

  // Null when the case lacks this optional operand.
  const isadiff_tensor* find(std::string_view name) const {
    for (const isadiff_tensor& tensor : tensors()) {
      if (name == tensor.name) return &tensor;
    }
    return nullptr;
  }
  const isadiff_tensor& tensor(std::string_view name) const {
    if (const isadiff_tensor* found = find(name)) return *found;
    throw std::out_of_range("this case has no operand named " + std::string(name));
  }
  template <class T>
  T* data(std::string_view name) const {
    return static_cast<T*>(tensor(name).data);
  }

  double real(std::string_view name) const { return param(name).values[0]; }
  int64_t size(std::string_view name) const { return static_cast<int64_t>(real(name)); }
  std::string_view choice(std::string_view name) const { return param(name).choice; }
  std::vector<int64_t> sizes(std::string_view name) const {
    const isadiff_param& list = param(name);
    return {list.values, list.values + list.count};
  }

  template <class T>
  T* allocate(const char* name, size_t count, size_t alignment = 64) const {
    return static_cast<T*>(call_->allocate(call_, name, count * sizeof(T), alignment));
  }
  void set_implementation(const char* name) const { call_->set_implementation(call_, name); }

  // Calls `function` directly from the register checker, so that no wrapper can hide damage.
  template <class Result, class... Params, class... Args>
  Result checked(Result (*function)(Params...), Args... args) const {
    using Word = uint64_t;
    using Padded = Result (*)(Params..., Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                              const char*);
    constexpr Word end = ISADIFF_END_OF_ARGUMENTS;
    constexpr bool is_wide = detail::has_type_code<detail::wide_type_code, Result, Params...>;
    constexpr bool is_unknown = detail::has_type_code<detail::other_type_code, Result, Params...>;
    isadiff_function stand_in = call_->checked(call_, reinterpret_cast<isadiff_function>(function));
    return reinterpret_cast<Padded>(stand_in)(
        static_cast<Params>(args)..., end, end, end, end, end, end, end, end, end,
        is_unknown && !is_wide ? 0 : ISADIFF_SIGNATURE_FOLLOWS,
        is_wide ? nullptr : detail::signature<Params...>.data());
  }

 private:
  const isadiff_param& param(std::string_view name) const {
    for (const isadiff_param& param : std::span(call_->params, call_->param_count)) {
      if (name == param.name) return param;
    }
    throw std::out_of_range(std::string(call_->op) + " has no parameter " + std::string(name));
  }

  isadiff_call* call_;
};

// NOLINTBEGIN(readability-redundant-member-init): lets callers leave fields out under -Wextra.

// The fields are those of isadiff_contract and isadiff_kernel.
struct Contract {
  std::string types{};
  std::string options{};
  std::string layouts{};
  std::string limits{};
  std::string accuracy{};
  uint32_t alignment = 0;
  uint32_t overread = 0;
};

struct Kernel {
  std::string name{};
  std::string op{};
  std::string tier{};
  std::string family{};
  std::string environment{};
  Contract contract{};
  std::function<void(const Call&)> run{};
};

// NOLINTEND(readability-redundant-member-init)

// Loads the library for (argument, tier, family) and returns its name and version.
using Start = std::function<std::string(const std::string& argument, const std::string& tier,
                                        const std::string& family)>;

// Keep one in a static variable of isadiff_plugin_entry, and return get().
class Plugin {
 public:
  explicit Plugin(std::vector<Kernel> kernels, Start start = {})
      : kernels_(std::move(kernels)), start_(std::move(start)) {
    for (const Kernel& kernel : kernels_) {
      const Contract& contract = kernel.contract;
      rows_.push_back({kernel.name.c_str(),
                       kernel.op.c_str(),
                       kernel.tier.c_str(),
                       kernel.family.c_str(),
                       kernel.environment.c_str(),
                       {contract.types.c_str(), contract.options.c_str(), contract.layouts.c_str(),
                        contract.limits.c_str(), contract.accuracy.c_str(), contract.alignment,
                        contract.overread},
                       run_kernel,
                       &kernel});
    }
    plugin_ = {ISADIFF_PLUGIN_VERSION, rows_.data(), rows_.size(), start_ ? start_library : nullptr,
               this};
  }
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  const isadiff_plugin* get() const { return &plugin_; }

 private:
  template <class Action>
  static isadiff_status status_of(const Action& action, std::string& message) {
    try {
      action();
      return ISADIFF_OK;
    } catch (const Unsupported& reason) {
      message = reason.what();
      return ISADIFF_UNSUPPORTED;
    } catch (const std::exception& error) {
      message = error.what();
      return ISADIFF_ERROR;
    }
  }

  static isadiff_status run_kernel(const isadiff_kernel* row, isadiff_call* call) {
    const auto& kernel = *static_cast<const Kernel*>(row->user);
    std::string message;
    const isadiff_status status = status_of([&] { kernel.run(Call(*call)); }, message);
    if (status != ISADIFF_OK) call->set_message(call, message.c_str());
    return status;
  }

  static isadiff_status start_library(const isadiff_plugin* plugin, const char* argument,
                                      const char* tier, const char* family, const char** text) {
    const auto& self = *static_cast<const Plugin*>(plugin->user);
    const isadiff_status status = status_of(
        [&] { self.start_text_ = self.start_(argument, tier, family); }, self.start_text_);
    *text = self.start_text_.c_str();
    return status;
  }

  std::vector<Kernel> kernels_;
  Start start_;
  mutable std::string start_text_;
  std::vector<isadiff_kernel> rows_;
  isadiff_plugin plugin_{};
};

}  // namespace isadiff::plugin
