#include "control/status_text.h"

#include <string.h>

#include "base/text.h"

static void print_value(FILE *out, json_t *value)
{
	char text[400];

	if (json_is_boolean(value)) {
		fputs(json_is_true(value) ? "on" : "off", out);
	} else if (json_is_array(value) && json_array_size(value) == 0) {
		fputs("none", out);
	} else if (json_is_string(value)) {
		snprintf(text, sizeof(text), "%s", json_string_value(value));
		text_make_printable(text);
		fputs(text, out);
	} else {
		json_dumpf(value, out, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6));
	}
}

static void print_pair(FILE *out, const char **gap, const char *name, json_t *value)
{
	fprintf(out, "%s%s=", *gap, name);
	print_value(out, value);
	*gap = " ";
}

char *status_line(json_t *status)
{
	json_t *devices = json_object_get(status, "devices"), *value;
	const char *name, *gap = "";
	char *line = NULL;
	size_t length;
	FILE *out = open_memstream(&line, &length);

	if (!out)
		return NULL;
	json_object_foreach (status, name, value)
		if (!json_is_object(value) && !json_is_array(value))
			print_pair(out, &gap, name, value);
	json_object_foreach (devices, name, value)
		print_pair(out, &gap, name, json_object_get(value, "state"));
	fclose(out);
	return line;
}

static void print_device(FILE *out, const char *device_name, json_t *device)
{
	json_t *detail = json_object_get(device, "detail"), *value;
	const char *name, *gap = "\n                        ";
	const char *state = json_string_value(json_object_get(device, "state"));

	fprintf(out, "  %-21s %s", device_name, state ? state : "");
	if (json_string_length(detail) > 0) {
		fputs(": ", out);
		print_value(out, detail);
	}
	/* The counters of a device that is not configured are only noise. */
	if (state && strcmp(state, "off") != 0)
		json_object_foreach (device, name, value)
			if (strcmp(name, "state") != 0 && strcmp(name, "detail") != 0)
				print_pair(out, &gap, name, value);
	fputc('\n', out);
}

static void print_lines(FILE *out, json_t *texts)
{
	for (size_t i = 0; i < json_array_size(texts); i++) {
		fputs(i ? "\n          " : "", out);
		print_value(out, json_array_get(texts, i));
	}
}

static void print_entry(FILE *out, const char *entry_name, json_t *entry)
{
	const char *name, *gap = "";
	json_t *value;

	/* Of what is switched off, there is no more to say. */
	if (json_is_false(json_object_get(entry, "on")))
		entry = json_false();
	fprintf(out, "%-9s ", entry_name);
	if (json_string_length(json_array_get(entry, 0)) > 0)
		print_lines(out, entry);
	else if (!json_is_object(entry))
		print_value(out, entry);
	json_object_foreach (entry, name, value)
		print_pair(out, &gap, name, value);
	fputc('\n', out);
}

void status_print_page(FILE *out, json_t *status)
{
	json_t *devices = json_object_get(status, "devices"), *value;
	const char *name;

	json_object_foreach (status, name, value)
		if (value != devices)
			print_entry(out, name, value);
	fputs("devices\n", out);
	json_object_foreach (devices, name, value)
		print_device(out, name, value);
}
