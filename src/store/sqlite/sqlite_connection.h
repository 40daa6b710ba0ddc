/* A database as a connection of the store interface. */
#ifndef FWI_SQLITE_CONNECTION_H
#define FWI_SQLITE_CONNECTION_H

#include "store/connection.h"
#include "store/sqlite/database.h"

fwi_connection fwi_sqlite_connection(fwi_database *db);

#endif
