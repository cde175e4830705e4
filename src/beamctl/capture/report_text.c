/* The report in words. It is made from the JSON, so the two can't disagree. */
#include "beamctl/capture/report.h"

#include <math.h>
#include <string.h>

enum {
	WIDTH = 79,
	INDENT = 10,
	SIGNALS_LISTED_MAX = 100,
};

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static double number_of(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

static const char *plural(double count)
{
	return count == 1 ? "" : "s";
}

/* A paragraph under a heading at the margin. */
struct paragraph {
	FILE *out;
	int column;
};

static struct paragraph start(FILE *out, const char *heading)
{
	return (struct paragraph){out, fprintf(out, "%-*s", INDENT - 1, heading)};
}

/* Adds a space, or starts a new line, and then text that stays in one piece. */
PRINTF_LIKE(2) static void add(struct paragraph *paragraph, const char *format, ...)
{
	char text[2 * SIGNAL_NAME_MAX];
	va_list arguments;

	va_start(arguments, format);
	int length = vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (paragraph->column > INDENT && paragraph->column + 1 + length > WIDTH)
		paragraph->column = fprintf(paragraph->out, "\n%*s", INDENT - 1, "") - 1;
	paragraph->column += fprintf(paragraph->out, " %s", text);
}

PRINTF_LIKE(2) static void say(const char *heading, const char *format, ...)
{
	struct paragraph paragraph = start(stdout, heading);
	char text[1000], *rest;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		add(&paragraph, "%s", word);
	putchar('\n');
}

static void print_pins(const json_t *report)
{
	const char *wire;
	json_t *signal;

	say("Pins", "%s", text_of(report, "pins_found"));

	struct paragraph paragraph = start(stdout, "");
	json_object_foreach (json_object_get(report, "pins"), wire, signal) {
		const char *name = json_string_value(signal), *dot = strrchr(name, '.');

		if (strcmp(dot ? dot + 1 : name, wire) == 0)
			add(&paragraph, "%s", wire);
		else
			add(&paragraph, "%s=%s", wire, name);
	}
	putchar('\n');
}

static void print_rate(const json_t *report, const char *heading, const char *key, double unit,
		       const char *unit_name)
{
	double measured = number_of(json_object_get(report, "measured"), key);
	double standard = number_of(json_object_get(report, "standard"), key);
	double excess = measured / standard - 1;
	char cell[20] = "?";

	/* A simulation may run at any rate, where decimals and percentages would say nothing. */
	if (measured > 0)
		snprintf(cell, sizeof(cell), fabs(excess) < 0.5 ? "%.3f" : "%.4g", measured / unit);
	printf("%*s%-12s%9s %-3s %9.3f %s", INDENT, "", heading, cell,
	       measured > 0 ? unit_name : "", standard / unit, unit_name);
	if (fabs(excess) >= 0.0005 && fabs(excess) < 0.5)
		printf("%*s%+.1f%%", 6 - (int)strlen(unit_name), "", 100 * excess);
	putchar('\n');
}

/* Returns whether a value differs from the standard. */
static bool print_axis(const json_t *report, const char *heading, const char *key)
{
	const json_t *standard = json_object_get(json_object_get(report, "standard"), key);
	const char *part;
	json_t *value;
	bool differs = false;

	printf("%-*s", INDENT, heading);
	json_object_foreach (json_object_get(json_object_get(report, "measured"), key), part,
			     value) {
		const json_t *wanted = json_object_get(standard, part);
		char cell[40] = "?";

		if (json_is_string(value))
			snprintf(cell, sizeof(cell), "%s", json_string_value(value));
		else if (json_is_integer(value))
			snprintf(cell, sizeof(cell), "%.0f", json_number_value(value));
		if (!json_is_null(value) && !json_equal(value, wanted)) {
			differs = true;
			snprintf(cell + strlen(cell), sizeof(cell) - strlen(cell),
				 json_is_string(value) ? " (negative)" : " (%.0f)",
				 json_number_value(wanted));
		}
		printf(json_is_string(value) ? "%s\n" : "%-12s", cell);
	}
	return differs;
}

static void print_timing(const json_t *report)
{
	const json_t *departure = json_object_get(report, "departure");
	char frame[60] = "before the first whole frame", time[40] = "";

	say("Mode", "%s", text_of(report, "mode"));
	printf("%*s%13s %13s\n", INDENT + 12, "", "measured", "standard");
	print_rate(report, "pixel clock", "pixel_hz", 1e6, "MHz");
	print_rate(report, "lines", "line_hz", 1e3, "kHz");
	print_rate(report, "frames", "frame_hz", 1, "Hz");
	printf("\n%-*svisible     front porch sync        back porch  total       polarity\n",
	       INDENT, "");
	bool differs = print_axis(report, "Clocks", "horizontal");
	if (print_axis(report, "Lines", "vertical") || differs)
		say("", "The standard's values are in brackets.");
	putchar('\n');
	if (json_is_null(departure)) {
		say("Timing", "No line departs from the standard's length, pulses or blanking.");
		return;
	}
	if (number_of(departure, "frame") > 0)
		snprintf(frame, sizeof(frame), "of frame %.0f", number_of(departure, "frame"));
	if (json_is_real(json_object_get(departure, "seconds")))
		snprintf(time, sizeof(time), ", at %.3f ms", number_of(departure, "seconds") * 1e3);
	say("Timing", "The first to depart is line %.0f %s%s: %s.", number_of(departure, "line"),
	    frame, time, text_of(departure, "what"));
}

static void print_lines(const json_t *against)
{
	const json_t *lines = json_object_get(against, "lines");
	struct paragraph paragraph = start(stdout, "");
	size_t count = json_array_size(lines), next = 0;

	add(&paragraph, "In frame %.0f, %zu line%s:", number_of(against, "frame"), count,
	    count == 1 ? " differs" : "s differ");
	while (next < count) {
		json_int_t first = json_integer_value(json_array_get(lines, next++)), last = first;

		for (; json_integer_value(json_array_get(lines, next)) == last + 1; next++)
			last++;
		if (first == last)
			add(&paragraph, "%lld%s", first, next < count ? "," : ".");
		else
			add(&paragraph, "%lld-%lld%s", first, last, next < count ? "," : ".");
	}
	putchar('\n');
}

static void print_verdict(const json_t *against)
{
	const json_t *wires = json_object_get(against, "wires"), *wire;
	const char *fits = text_of(against, "fits"), *name;
	json_t *variants = json_object_get(against, "variants"), *differing;
	size_t i;

	json_array_foreach (wires, i, wire) {
		const char *fault = text_of(wire, "fault"), *other = text_of(wire, "other");

		say(i == 0 ? "Wires" : "", "%s is %s%s%s.", text_of(wire, "wire"), fault,
		    !other                          ? ""
		    : strcmp(fault, "swapped") == 0 ? " with "
						    : " of ",
		    other ? other : "");
	}
	if (fits)
		say("Verdict", "%s fits%s%s.", fits,
		    json_array_size(wires) ? " apart from that" : "",
		    json_is_true(json_object_get(against, "variants_agree"))
			    ? ", but the variants don't differ in this view"
			    : "");
	if (fits || json_object_size(variants) == 1)
		return;

	struct paragraph paragraph = start(stdout, "Verdict");
	add(&paragraph, "No variant fits. Pixels that differ:");
	json_object_foreach (variants, name, differing)
		add(&paragraph, "%s %.0f", name, json_number_value(differing));
	putchar('\n');
}

static void print_comparison(const json_t *against)
{
	double frames = number_of(against, "frames"),
	       pixels = number_of(against, "differing_pixels");

	say("Against", "%s: %s", text_of(against, "scene"), text_of(against, "shows"));
	if (pixels == 0) {
		say("", "Every pixel of %.0f frame%s is the same.", frames, plural(frames));
	} else {
		say("", "%.0f pixel%s, in %.0f of %.0f frame%s.", pixels,
		    pixels == 1 ? " differs" : "s differ", number_of(against, "differing_frames"),
		    frames, plural(frames));
		print_lines(against);
	}
	print_verdict(against);
}

void report_print(const json_t *report)
{
	double frames = number_of(report, "frames"),
	       samples = number_of(report, "samples_per_pixel");
	char length[40] = "", rate[60] = "";
	const json_t *note;
	size_t i;

	if (number_of(report, "seconds") > 0)
		snprintf(length, sizeof(length), " of %.4g ms", number_of(report, "seconds") * 1e3);
	if (samples > 0)
		snprintf(rate, sizeof(rate), ", %.1f samples a pixel", samples);
	say("File", "%s%s, %.0f whole frame%s%s", text_of(report, "format"), length, frames,
	    plural(frames), rate);
	print_pins(report);
	print_timing(report);
	if (json_object_get(report, "against"))
		print_comparison(json_object_get(report, "against"));
	json_array_foreach (json_object_get(report, "notes"), i, note)
		say("Note", "%s", json_string_value(note));
}

void report_ask_for_pins(const struct reader *reader, FILE *out)
{
	struct paragraph paragraph = start(out, "Signals");

	for (int i = 0; i < reader->signal_count && i < SIGNALS_LISTED_MAX; i++) {
		const struct signal *signal = &reader->signals[i];
		char range[32] = "";

		if (signal->width > 1)
			snprintf(range, sizeof(range), "[%d:%d]",
				 signal_index(signal, signal->width - 1), signal->low_index);
		add(&paragraph, "%s%s%s", signal_name(signal, signal->width > 1 ? -1 : 0).text,
		    range, i + 1 < reader->signal_count ? "," : "");
	}
	if (reader->signal_count > SIGNALS_LISTED_MAX)
		add(&paragraph, "and %d more", reader->signal_count - SIGNALS_LISTED_MAX);
	fputs("\nWhich are the pins? Name them with --pins, as in\n"
	      "  --pins hsync=D0,vsync=D1,red1=D3,red0=D2,green1=D5,green0=D4,blue1=D7,blue0=D6\n"
	      "  --pins 'hsync=out[7],vsync=out[3],rrggbb=pixel'\n",
	      out);
}
