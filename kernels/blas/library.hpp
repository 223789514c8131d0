// The one CBLAS library of this process, loaded at run time so that building needs no BLAS.
#pragma once

#include <isadiff/plugin.hpp>
#include <string>
#include <vector>

namespace isadiff::blas {

// A set of kernels that a library picks once, as it starts.
struct Family {
  const char* tier;
  const char* name;
};

struct Threading {
  const char* option = "";       // Of the contract.
  const char* setter = nullptr;  // The library's function that takes a thread count.
};

// Throws Unsupported unless `file` loads and has cblas_sgemm or cblas_dgemm.
void load(const std::string& file);

// Throws Unsupported if the library lacks it.
void* symbol(const char* name);

template <class Signature>
Signature* function(const char* name) {
  return reinterpret_cast<Signature*>(symbol(name));
}

// Libraries take a family on trust, and then die on a CPU that lacks its instructions. This tries
// it in a child process, and throws Unsupported if so.
void require_runnable(const std::string& family);

// Adds rows for sgemm and dgemm, with `limits` in their contracts.
void add_kernels(std::vector<plugin::Kernel>& kernels, const Family& family,
                 const std::string& environment = "", const Threading& threading = {},
                 const char* limits = "");

}  // namespace isadiff::blas
