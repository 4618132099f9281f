#pragma once

/* How a table's cells stand, and which of those in trouble are out of sight. */

#include "nodes/widgets/table/fit.h"

/* A node type's hook. A cell that is missing does not make the table so: only having no rows does.
 */
void table_judge(struct verdict *verdict, struct draw_context *context);

/* The turns of a table that has been fitted, with the rows and the columns that it leaves out. */
struct turns table_count_left_out(const struct table *table);

/* Whether a cell that is critical or unknown is out of sight in any turn. */
bool table_hides_trouble(const struct table *table);
