/* What the formats' readers share. Each open function returns 0 or a negative errno. */
#pragma once

#include "beamctl/capture/read/reader.h"
#include "beamctl/capture/read/text_input.h"

int vcd_open(struct reader *reader, struct problem *problem);
int csv_open(struct reader *reader, struct problem *problem);
int sigrok_open(struct reader *reader, const char *path, struct problem *problem);

/* Copies the name, and borrows the scope. */
int reader_add_signal(struct reader *reader, struct signal signal, const char *name,
		      struct problem *problem);

/* Reads a rate as sigrok writes it, "125.5 MHz", and returns its period in seconds, or 0. */
double sigrok_sample_period(const char *rate);
