#pragma once

// The equations of every kind of actuator. Only what steps an actuator includes this, so that a change to an
// equation compiles few files; `actuator.h` has the parameters alone.

#include "core/actuator/actuator.h"
#include "core/actuator/sources/cylinder_source.h"
#include "core/actuator/sources/dc_source.h"
#include "core/actuator/sources/mujoco_dcmotor_kernel.h"
#include "core/actuator/sources/pmsm_source.h"
#include "core/actuator/sources/torque_source_kernel.h"
