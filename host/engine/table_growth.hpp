// Adding a column with a table: for each tuple of earlier columns, a bit for each new value that it
// still lacks. A row costs one look-up for each set of columns, however long the array is, so this
// is the way for tall and narrow arrays.
#pragma once

#include "engine/build.hpp"

namespace tway {

double table_bytes(const Problem& problem, const ColumnLoad& load, int column);

/// About what it costs to go through this many rows, in look-ups of one tuple.
double table_look_ups(const ColumnLoad& load, double rows);

void add_column_by_table(Build& build, int column);

}  // namespace tway
