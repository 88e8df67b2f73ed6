// A plan, for people and for the models.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/stencil_idioms/setup/plan.hpp"

namespace ridgepoint::idioms {

Description describe(const Plan& plan, Index steps);

model::Kernel kernel_model(const Plan& plan);

}  // namespace ridgepoint::idioms
