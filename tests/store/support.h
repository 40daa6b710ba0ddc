/* For tests of saves. All of it fails the test if a call does. */
#ifndef STORE_SUPPORT_H
#define STORE_SUPPORT_H

#include "io/fixture.h"
#include "support/hooks.h"
#include "support/quarry.h"
#include "support/survey.h"
#include "support/worlds.h"

#include <farwood/save.h>

/* Wooded, and within some metres of 0. Unlike flat_blocks(), it needs no callback. */
fw_world_desc lowland(fw_ground ground);

fw_save *create_save(const char *path, fw_world_desc desc);
fw_save *open_save(const char *path, fw_save_desc desc);

/* Returns once it is durable. */
void commit(fw_save *save);

/* Behind Farwood's back. Returns how many rows that changed. */
int tamper(const char *path, const char *sql);

/* What fw_save_check() tells, a line each. */
const char *problems_of(const char *path);

/* Keeps the lines that it is told, until the next call. */
fw_logger listener(void);
const char *heard(void);

#endif
