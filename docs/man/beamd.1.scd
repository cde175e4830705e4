beamd(1)

# NAME

beamd - show the raybox-zero and vga-nyancat chips on a screen

# SYNOPSIS

*beamd* [_OPTION_]...

# DESCRIPTION

*beamd* emulates two chips that draw without a framebuffer, a ray caster and an
animation player, and shows exactly their pixels. Left alone it plays a playlist
and tours the maze, beside a placard that says what shows.
A visitor can take over with buttons, a keyboard, a gamepad
or a touch screen, and a script with *beamctl*(1) or SPI. It can keep a real
chip in step.

Every device is optional. One that is missing is reported in the log and in
*beamctl status*, and used when it appears. Unless configured to, *beamd* drives
no GPIO line, writes to no SPI bus and opens no serial port.

# OPTIONS

*--config* _FILE_
	Read _FILE_ and the folder _conf.d_ beside it, in place of those in
	_/etc/beamd_ and on the boot partition. See *beamd.conf*(5).

*--boot-folder* _FOLDER_
	Read _FOLDER_ in place of _/boot/firmware/beamd_, even with *--config*.

*--set* _SECTION_._KEY_=_VALUE_
	Override one setting, after all files. May be repeated.

*--check-config*
	Check the configuration and exit, touching no device or socket. An animation
	that the playlist would skip gets a warning, and is no mistake.

*--lenient*
	Start in spite of mistakes in the configuration, as the service does. See
	*MISTAKES* in *beamd.conf*(5).

*--socket* _PATH_
	Listen there for commands. See *THE SOCKET*.

*--output* auto|drm|fbdev|window|terminal|none
	Where to draw. *auto* takes the best that is there, and says which. *none*
	runs the chip in real time with no display.

*--scene* _NAME_
	Show one scene, from reset, with no tour or playlist: *raybox* (the ray
	caster as designed), *silicon* (as fabricated), *compare* (both, of one
	view), *nyancat*, or an imported animation or world. The picture is bare
	unless *display.layout* is *exhibit*. *beamctl tour* starts the playlist.

*--frames* _N_
	Exit after _N_ frames.

*--save-png* _FILE_
	On exit, save the last frame, as *beamctl screenshot* would.

*--help*, *--version*
	Print that and exit.

# KEYS

The arrows walk, *N* goes to the next scene, *B* shows the beam view, and *T* returns
to the playlist. _controls.md_ has the rest.

In a window or a terminal, *P* saves a PNG, *Esc* resets the chip and *Q* quits.
*F10* makes a window fill the screen. No key quits a daemon that covers the
console.

# THE SOCKET

*beamd* listens on the first of these:

. the socket that systemd passes, which is _/run/beamd/control_ for the service
. *--socket*, or else *BEAMD_SOCKET*
. _$XDG_RUNTIME_DIR/beamd/control_
. _beamd-UID/control_ in *TMPDIR* or _/tmp_

Root and the group *beamd* may use the service's socket. It outlives the daemon,
so a connection made during a restart is served. Any other socket is for its
owner alone.

A second daemon on one socket refuses to start. A socket that a dead daemon left
is replaced; anything else at that path is left alone.

The socket takes the commands of *beamctl*(1) as lines of text, and answers each
with a line that starts with *ok* or *error*. _scripting.md_ has the details.

# SIGNALS

*SIGHUP*
	Read the configuration again. If it has a mistake, the running one stays in
	force. The service does this on *systemctl reload beamd*.

*SIGTERM*, *SIGINT*
	Give the console or terminal back and exit.

# ENVIRONMENT

*BEAMD_SOCKET*, *XDG_RUNTIME_DIR*, *TMPDIR*
	See *THE SOCKET*.

*DISPLAY*, *WAYLAND_DISPLAY*
	With either set, *auto* opens a window, in a build that has that output.

*COLORTERM*
	With *truecolor*, a terminal gets exact colours.

# EXIT STATUS

0 when done, 1 on a failure or a mistake in the configuration, 2 for wrong usage.

# FILES

_/etc/beamd/beamd.conf_, _/etc/beamd/conf.d/\*.conf_
	The configuration.

_/boot/firmware/beamd/\*.conf_, _/boot/firmware/beamd/animations_
	More of it, and more animations, on the partition that a laptop can write.

_/var/lib/beamd/animations_
	Imported animations and worlds, a folder for each.

# SEE ALSO

*beamctl*(1), *beamd.conf*(5), and the manual in _/usr/share/doc/beamd_.
