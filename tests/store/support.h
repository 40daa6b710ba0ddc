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

#define PATH "a.farwood"

/* Starts commit `n`, which rebuilds a beam through many records, leaves a mark, and notes `n`. */
bool make_commit(fw_save *save, int32_t n);

/* The number of the commit that the save holds, which must be whole. */
int32_t commit_in(fw_save *save);
int32_t commit_in_file(const char *path);

/* Makes PATH anew, with commit 0. */
void start_with_one_commit(void);

/* As cp does: a file that is there keeps its inode. */
void copy_file(const char *from, const char *to);

/* -1 if there is no such file. */
long size_of(const char *path);

/* Behind Farwood's back. Returns how many rows that changed. */
int tamper(const char *path, const char *sql);

/* What fw_save_check() tells, a line each. */
const char *problems_of(const char *path);

/* Keeps the lines that it is told, until the next call. */
fw_logger listener(void);
const char *heard(void);

#endif
