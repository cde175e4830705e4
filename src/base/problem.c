#include "base/problem.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

int problem_set(struct problem *problem, int error, const char *format, ...)
{
	/* A copy, so that the arguments may quote the text that they replace. */
	struct problem next;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(next.text, sizeof(next.text), format, arguments);
	va_end(arguments);
	text_make_printable(next.text);
	*problem = next;
	return error;
}
