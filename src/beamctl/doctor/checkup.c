#include "beamctl/doctor/checkup.h"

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

void checkup_say(struct checkup *checkup, enum verdict verdict, const char *topic,
		 const char *format, ...)
{
	static const char *const marks[] = {"ok", "note", "WRONG"};
	va_list arguments;

	checkup->anything_wrong |= verdict == VERDICT_WRONG;
	va_start(arguments, format);
	print_line(marks[verdict], topic, format, arguments);
	va_end(arguments);
}

void checkup_advise(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_line("", "  next step:", format, arguments);
	va_end(arguments);
}
