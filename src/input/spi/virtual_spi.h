/* What the daemon knows of the virtual spidev, a service of its own and a client of the socket. */
#pragma once

/* Followed by 0 for the POV port, or 1 for the registers. */
#define VIRTUAL_SPI_BUS "/dev/spidev9."

/* That service keeps its struct word_counts in this file, which only it can write. */
#define VIRTUAL_SPI_FOLDER "/run/beamd-spidev"
#define VIRTUAL_SPI_COUNTS VIRTUAL_SPI_FOLDER "/counts"
