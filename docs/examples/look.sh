#!/bin/sh
# Stand at (11.5, 10.5) and face along x. docs/spi.md works out these ten bytes.
echo 2E005401000000004000 | basenc --base16 -d >/dev/spidev9.0
