#pragma once

/* Each writes one generated part of the manual to standard output. */

void markdown_print_ops(void);
void markdown_print_tools(void);

void roff_print_ops(void);
void roff_print_op_summary(void);
void roff_print_tools(void);
void roff_print_options(void);
void roff_print_table_settings(void);

void schema_print(void);

void python_print_ops(void);
