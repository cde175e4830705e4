#include "config/mistakes.h"

#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "base/text.h"
#include "config/keys.h"

enum {
	SUMMARY_LINES = 2 /* how many more there are, and what is switched off */
};

static unsigned bit_of(const struct config_section *section)
{
	return section ? 1U << (section - config_sections) : 0;
}

unsigned mistakes_sections_of(const char *section, const char *key)
{
	const struct config_section *own = config_find_section(section);
	unsigned sections = bit_of(own);

	if (own && config_find_key(own, key))
		return sections;
	/* The line may be under the wrong heading, or under one that is misspelt. */
	for (const struct config_section *other = config_sections; other->name; other++)
		if (config_find_key(other, key) || (!own && other->guarded_key))
			sections |= bit_of(other);
	return sections;
}

void mistakes_keep_line(struct config_mistakes *kept, const char *text)
{
	log_warning("%s", text);
	if (kept->count == CONFIG_MISTAKE_LINES)
		return;

	char *line = kept->lines[kept->count++];
	snprintf(line, sizeof(kept->lines[0]), "%s", text);
	text_make_printable(line);
}

int mistakes_add(struct mistakes *mistakes, int error, unsigned sections,
		 const struct problem *problem)
{
	if (error == 0 || !mistakes->lenient)
		return error;
	if (mistakes->count++ < CONFIG_MISTAKE_LINES - SUMMARY_LINES)
		mistakes_keep_line(&mistakes->config->mistakes, problem->text);
	mistakes->sections |= sections;
	return 0;
}

void mistakes_follow_line(struct mistakes *mistakes, const char *section, const char *key,
			  bool is_good)
{
	const struct config_section *own = config_find_section(section);
	const struct field *row = own ? config_find_key(own, key) : NULL;
	struct problem ignored;

	if (row && is_good && own->guarded_key && strcmp(own->guarded_key, key) == 0)
		mistakes->sections &= ~bit_of(own);
	if (row && !is_good && row->safe)
		config_set_key(mistakes->config, section, key, row->safe, &ignored);
}

static void switch_off(struct config *config, const struct config_section *section)
{
	struct problem never;

	for (const struct field *row = section->keys; row->name; row++) {
		bool is_guarded = section->guarded_key && !strcmp(section->guarded_key, row->name);

		if (!row->initial && section->is_hardware)
			memset((char *)config + row->offset, 0, row->size);
		if (row->initial && (section->is_hardware || is_guarded))
			field_set(row, row->safe ? row->safe : row->initial, config, &never);
		if (section->is_hardware && row->parse == config_parse_line)
			field_set(row, "none", config, &never);
	}
}

void mistakes_finish(struct mistakes *mistakes)
{
	struct config_mistakes *kept = &mistakes->config->mistakes;
	struct problem line;
	const char *lead = "switched off until this is corrected:";

	if (mistakes->count > kept->count) {
		problem_set(&line, 0, "and %d more", mistakes->count - kept->count);
		mistakes_keep_line(kept, line.text);
	}
	line.text[0] = '\0';
	for (const struct config_section *section = config_sections; section->name; section++) {
		const char *key = section->guarded_key;

		if (!(mistakes->sections & bit_of(section)) || (!section->is_hardware && !key))
			continue;
		switch_off(mistakes->config, section);
		problem_set(&line, 0, "%s%s [%s]%s%s", line.text, lead, section->name,
			    key ? " " : "", key ? key : "");
		lead = ",";
	}
	if (line.text[0])
		mistakes_keep_line(kept, line.text);
}
