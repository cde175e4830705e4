/* Text that people typed. Nothing here depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Cuts white space, CR included, from both ends in place. Returns the new start. */
char *text_trim(char *text);

/* Makes each a plain space. Text that was copied from a web page has them, where nobody sees. */
void text_replace_no_break_spaces(char *text);

/* Returns `text` past its UTF-8 byte order mark, if it has one. */
char *text_skip_bom(char *text);

/* Replaces control characters and invalid UTF-8 by '?', so that text stays one harmless line. */
void text_make_printable(char *text);

/* Returns the UTF-8 letter at `*text`, and steps past it. It never steps past the end. */
uint32_t text_next_letter(const char **text);

/* Reads all of `text` as a decimal or 0x-prefixed integer within low..high. */
bool text_to_integer(const char *text, long long low, long long high, long long *value);

/* Reads all of `text` as a finite number within low..high. */
bool text_to_real(const char *text, double low, double high, double *value);

/* Reads all of `text` as WIDTHxHEIGHT, each within 1..high. */
bool text_to_size(const char *text, int high, int *width, int *height);

/* Reads all of `text` as six hex digits, RRGGBB. */
bool text_to_rgb(const char *text, uint32_t *rgb);

/* Whether `text` is none, off, no or false, in any letter case. */
bool text_means_none(const char *text);

/* Reads on/off, yes/no, true/false or 1/0, in any letter case. None is off. */
bool text_to_switch(const char *text, bool *value);

/* Returns the index of `text` among `names`, in any letter case, or -1. */
int text_find_name(const char *text, const char *const *names, size_t count);
