#include "beamctl/doctor/report.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

/* Names of processes, lines and USB devices are other people's text. */
__attribute__((format(printf, 3, 0))) static void print_line(const char *mark, const char *topic,
							     const char *format, va_list arguments)
{
	char text[1000];

	vsnprintf(text, sizeof(text), format, arguments);
	text_make_printable(text);
	printf("%-5s  %-13s  %s\n", mark, topic, text);
}

void report_add(struct report *report, enum severity severity, const char *topic,
		const char *format, ...)
{
	static const char *const marks[] = {"ok", "note", "WRONG"};
	va_list arguments;

	report->anything_wrong |= severity == SEVERITY_WRONG;
	va_start(arguments, format);
	print_line(marks[severity], topic, format, arguments);
	va_end(arguments);
}

void report_advise(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_line("", "  next step:", format, arguments);
	va_end(arguments);
}
