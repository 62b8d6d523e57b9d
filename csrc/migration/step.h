#ifndef MIGRATION_STEP_H
#define MIGRATION_STEP_H

#include "migration.h"

static inline int take_step(const pqb_step *step) {
    const uintptr_t *a = step->arguments;
    return step->function(a[0], a[1], a[2], a[3]);
}

#endif
