// A modelled behaviour can fit a few outputs by chance. This tests it on other data.
#pragma once

#include <functional>

#include "cases/contract.hpp"
#include "harness/check/trial.hpp"

namespace isadiff {

// Runs a case on the kernel that gave the explained verdict, and evaluates it without this test.
using ControlRunner = std::function<Judgement(Trial&)>;

// `judgement` is an explained verdict for `c`. Returns true if the kernel contradicts its model on
// the same problem with other data: data on which the model's result differs from the correct one.
bool is_explanation_refuted(const Case& c, const Judgement& judgement, const Contract& contract,
                            const Tolerance& tolerance, const ControlRunner& run_control);

}  // namespace isadiff
