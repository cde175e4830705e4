beamctl(1)

# NAME

beamctl - control beamd, and draw, replay and import without it

# SYNOPSIS

*beamctl* [*--socket* _PATH_] _COMMAND_ [_ARGUMENT_]...

*beamctl* [*--socket* _PATH_] *-*

# DESCRIPTION

*beamctl* sends a command to *beamd*(1) and prints the answer, if there is one.
Commands take any letter case. A value that is out of range is refused with the
range, and changes nothing.

Writes take effect when the chip next latches its registers, once a frame. Any
command but *next* and *screen* that changes the picture takes the screen from
the playlist. That lasts until *tour*, or until ten minutes after the last such
command (*kiosk.script_idle*).

# OPTIONS

*--socket* _PATH_
	The daemon's socket. Without it, *beamctl* takes *BEAMD_SOCKET* from the
	environment, or else finds your own daemon, or else the system's. For that
	one, be root or in the group *beamd*.

*--help*, *--version*
	Print that and exit.

# MOVING THE VIEW

*pov* _X_ _Y_ _FX_ _FY_ _VX_ _VY_
	Set the place (0..63.998; the maze repeats every 16), the facing vector and
	the view plane (-2..1.998), each to the nearest 1/512.

*pov* _X_ _Y_ *--angle* _DEG_ [*--zoom* _Z_]
	The same, with a facing of _Z_ (sin _DEG_, cos _DEG_) and a view plane of
	(-cos _DEG_, sin _DEG_) / 2. _Z_ is 0.002..1.998, and 1 if left out.

*sky* _COLOUR_, *floor* _COLOUR_
	_COLOUR_ is the chip's six bits, BBGGRR, as 0..63 or 0x00..0x3f; or #rrggbb
	for the nearest. A shell needs quotes around the #.

*leak* _N_
	Let the floor rise _N_ texels up the walls, 0..63.

*spi* pov|reg _HEX_
	Send up to 4096 bytes to that port under one select, as the chip would take
	them. There must be enough for a word: 10 bytes for *pov*, 2 for *reg*.

*pin* debug|inc_px|inc_py|reg|reset on|off|toggle
	Hold one of the ray caster's input pins, or let it go.

*reset*
	Reset the chip.

*play* _ACTION_ [_AMOUNT_]
	Act as a visitor's keys do, so that walls stop the player.

	*forward*, *back*, *left*, *right*, *turn-left*, *turn-right*, *zoom-in*,
	*zoom-out*, *run*, *crawl*, *map* and *noclip* last until changed, and take
	*on*, *off*, *toggle* or a strength of 0..1. *look* takes degrees to the
	right. *zoom*, *sky*, *floor* and *leak* take steps, -63..63. *fire* and
	*stop* take nothing.

# CHOOSING WHAT SHOWS

*scene* _NAME_
	Show *raybox*, *silicon*, *compare*, *nyancat*, or an imported animation or
	world.

*next*
	Go to the playlist's next scene.

*tour*
	Hand back to the playlist and its tour.

*hold*
	Keep the screen until *tour*, however long nothing is written.

*screen* off|on|auto
	Switch the signal off or on, or follow *kiosk.hours*. A visitor's touch wakes
	the screen for the visit.

*beam* on|off|toggle
	Show the whole raster, blanking included, as the beam draws it. The other
	*beam* commands switch this view on too.

*beam* pause|run|toggle-pause|faster|slower
	Stop the beam, start it, or change its pace.

*beam step* [clock|line|frame] [_COUNT_]
	Move the beam on, up to 1000000 steps, and pause. A negative _COUNT_ goes back.

*beam goto* _CLOCK_,_LINE_
	Move the beam there within its frame, and pause.

*beam speed* _CLOCKS_|full
	Run so many clocks a second, 1..31500000.

# ASKING THE DAEMON

*status* [*--json*]
	Print the scene, the view, who has the screen, the visits, the pins, every
	device, and the registers as last latched. To see a write there, *sync*
	first.

*screenshot* [*--upright*|*--screen*] _FILE_
	Save the chip's 640x480 frame, with all earlier writes in it. A _.png_ file
	gets a picture; a _.raw_ file gets the chip's colour pins, a byte a pixel.
	*--upright* stands the ray caster's sideways frame up, as 480x640.
	*--screen* saves what the display shows, at its size, placard and all.

*sync*
	Return once all earlier writes are on screen.

*watch* [_COUNT_]
	At each vblank, print the frame number and the time in microseconds on
	CLOCK_MONOTONIC: _COUNT_ times, or without end.

*events* [_COUNT_]
	Print a JSON object a line for each press and release of a bound control,
	each visit's start and end, each new scene and each device's change of
	state: _COUNT_ lines, or without end. The manual's scripting.md lists their
	fields.

*record*
	Print what moves the view, until interrupted, as lines that *beamctl -* plays
	back frame for frame and *beamctl render --script* films.

*reload*
	Have the daemon read its configuration again, and print any mistake in it.

*-*
	Run the commands on standard input, one a line, without waiting for each.
	Blank lines are skipped, and # starts a comment where no colour is due.
	Later lines wait for a *sync*, a *screenshot*, or a *watch* or *events*
	with a _COUNT_.

	An error is printed with its line number, the other lines still run, and the
	exit status is 1. Reading stops at a line that is not plain text or is
	longer than 8448 bytes.

# TOOLS

These need no daemon. Each describes all of its options on *--help*.

*render* *--scene* _NAME_ [_OPTION_]... *-o* _FILE_
	Draw into a _.png_, _.raw_, _.gif_ or _.vcd_ file. For the maze, give the
	registers with *--pov*, *--pov-hex*, *--sky*, *--floor*, *--leak* and
	*--debug*, or take a *--tour*. For an animation, choose a *--frame*.
	*--upright* stands the maze up, and *--script* _FILE_ films a recording.
	*--layout exhibit* adds the placard, for a screen of *--size* _W_x_H_.
	*--beam* _CLOCK_,_LINE_ draws the beam view, which in a GIF runs on from there,
	at *--speed* clocks a second if that is given. *--internals* adds the counters to
	a _.vcd_, and the ray caster's column or an animation's two ROM stages.

*replay* *--scene* raybox|silicon _FILE_ [*--vcd* _FILE_ [*--no-clock*] [*--internals*]]
	Run a pin script through the ray caster, and print the checksum of each *=*
	line but the first. The exit status is 1 if one that is given differs.

*capture* _FILE_ [*-o* _PICTURE_] [*--pins* _PIN_=_SIGNAL_,...] [*--json*]
	Find the VGA signal in a VCD, a sigrok _.sr_ or CSV, or a Saleae CSV, and report
	its timing. _PICTURE_ is the first whole frame as _.png_ or _.raw_, or up to
	*--frames* of them as _.gif_.

*capture* _FILE_ *--against* _SCENE_ [*--diff* _FILE.png_] [_OPTION_]...
	Also compare every frame with the emulation, and say which variant fits and
	which colour wire is at fault. The view comes from the capture's SPI words or
	debug overlay, or from the options of *render*. The exit status is 1 if a pixel
	differs.

*import* _FILE_... *-o* _FOLDER_
	Turn pictures (GIF, PNG, JPEG, WebP or BMP), an _animation.c_ or a hex pair
	into the two ROM files of an animation. *--preview* _FILE_ shows the result.
	*--sheet* _COLUMNSxROWS_ cuts up a sprite sheet, with *--gap* _N_ pixels
	between its frames and *--margin* _N_ around them.

*import* _MAP.txt_ [_WALL1_ [_WALL2_ [_WALL3_]]] *-o* _FOLDER_
	Turn a typed map of up to 16x16, and pictures for its walls, into the two ROM
	files of a world. *#* and *1* to *3* are walls; a dot, *0* and a space are
	floor; *^*, *v*, *<* or *>* is the start. A wall with no picture, or with *-*,
	keeps the stock one.

*board* [*adopt* [_SERIAL_]]
	List the USB devices that may be a TT04 demo board, opening none. *adopt*
	configures the daemon to use one.

*doctor*
	Check this machine, and give the next step for each thing wrong.

*bench* [*--views* _FILE_] [*--json*] [*--lanes* _N_]
	Time a full redraw of each scene, beside a memset of the same buffer.

# EXIT STATUS

0 when done, 1 on a failure, 2 for wrong usage, such as a value out of range.

# EXAMPLES

```
beamctl pov 11.5 10.5 --angle 135
beamctl sky '#5555ff'
beamctl screenshot view.png
seq -f 'pov 11.5 10.5 --angle %g' 0 359 | sed 'a sync' | beamctl -
beamctl tour
```

# SEE ALSO

*beamd*(1), *beamd.conf*(5), and _scripting.md_ in _/usr/share/doc/beamd_.
