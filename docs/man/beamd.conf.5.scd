beamd.conf(5)

# NAME

beamd.conf - the configuration of beamd

# DESCRIPTION

*beamd*(1) reads _/etc/beamd/beamd.conf_, then _/etc/beamd/conf.d/\*.conf_ in the
order of their names, then _/boot/firmware/beamd/\*.conf_ likewise, then each
*--set*. A later setting replaces an earlier one. No file and no setting is
required.

On the boot partition, names may be in any letter case and may end in _.conf.txt_.

A file has *[section]* headings and *key = value* lines, in any letter case, as
UTF-8 or UTF-16. A # or ; starts a comment, at the start of a line or after a
space; put a value in quotes to keep them. A colour needs no quotes.
A switch is *on* or *off*.
Wherever they appear, *on* and *yes* are one word, and so are *off*,
*no* and *none*. A _LINE_ is a GPIO line, 0..511, or *none*: on a
Raspberry Pi, the number in "GPIO 22", not the number of the header's pin.

No two keys may name one GPIO line or one device. A button that is left at its
default gives up its line to a key that asks for it, and the log says so.

A line may have 8192 bytes, a file 1 MiB, and a folder 256 files.

# [kiosk]

*playlist* = _SCENE_[:_SECONDS_][:beam], ...
	Up to 64 scenes to show in turn, each for 1..86400 seconds (60 if left out),
	and with *beam* in the beam view. A scene is *raybox*, *silicon*, *compare*,
	*nyancat* or the name of an imported animation or world. Default:
	raybox:60, silicon:30, compare:30, nyancat:20, raybox:25:beam

*idle* = _SECONDS_
	From a visitor's last touch until the screen goes back to the playlist, or to
	the script that had it, 1..86400. Default: 30.

*script_idle* = _SECONDS_|never
	From a script's last write until the playlist resumes, 1..86400. Default: 600.

*sky*, *floor* = _COLOUR_
	Of the tour: 0..63, 0x2a, or the nearest to #rrggbb.
	Defaults: 0x39 and 0x15.

*hours* = [_DAYS_] _FROM_-_TO_, ...|always
	When the screen is on, in local time, such as Tue-Fri 10:00-18:00, Sat
	22:00-02:00. A time is for the days named last, or for every day. The screen
	stays on until the clock is synchronised. Default: always.

*trust_clock* = _SWITCH_
	Keep to *hours* though nothing has synchronised the clock. Only for a machine
	with a battery clock. Default: no.

# [display]

*output* = auto|drm|fbdev|window|terminal|none
	Default: *auto*, the best that is there.

*connector* = _NAME_|auto
	Such as HDMI-A-1, or fb1 for *fbdev*. Default: *auto*, the first with a screen.

*mode* = auto|chip|preferred|_MODE_
	A _MODE_ is a size with or without a rate, such as 1280x720 or 640x480@60.
	Default: *auto*, which is the chip's own mode if the screen lists it or lists
	nothing; else 640x480@60; else the screen's preferred mode, scaled. It
	starts with the preferred mode where a scene of the exhibit would not fit.

*rotate* = 0|90|180|270
	Degrees clockwise, for a screen that is mounted turned. Default: 0.

*layout* = auto|exhibit|chip
	*exhibit* stands every scene up, with a placard; *chip* is the bare picture.
	Default: *auto*, which is *chip* under *--scene* or *upright = no*.

*upright* = auto|yes|no
	In the *chip* layout the ray caster lies on its side, and *yes* stands it up.
	Default: *auto*, which does so only in a window or a terminal.

*fullscreen* = _SWITCH_
	A window starts by filling the screen. F10 switches. Default: no.

# [captions]

The placard's words, in UTF-8, each of up to 1000 bytes. An empty value leaves
the words out. Only *{}* has a meaning, where it is shown below.
*beamd --check-config* fails on a letter that the font lacks, or on text that
can't fit.

*font* = _PATH_|auto
	A TrueType or OpenType file of up to 64 MiB. The service can't read
	_/home_. Default: *auto*, which is DejaVu Sans.

*title* = _TEXT_
	The exhibit's title, above every scene's.

_NAME_, _NAME_*.title*, _NAME_*.beam* = _TEXT_
	For the scene of that name: its sentences, its title, and its sentences in
	the beam view.

*beam*, *beam.title* = _TEXT_
	The sentences and the title of every scene's beam view.

*lineN*, *inc_px*, *inc_py*, *debug*, *reset*, *next* = _TEXT_
	A name for that button of *[buttons]*, such as "the red button".

*tour.countdown* = _TEXT_
	*{}* is the seconds until the tour resumes.

*label.beam*, *label.spot*, *label.legend*, *label.wires* = _TEXT_
	Over the beam view's headings, from the top, while it goes at the guided pace.

*label.walker* = _TEXT_
	Under the map.

*label.designed*, *label.fabricated* = _TEXT_
	Over the two views of *compare*.

*control.stick*, *control.arrows*, *control.drag*, *control.tap*, *control.mouse*, *control.buttons*, *control.button*, *control.named*, *control.numbered* = _TEXT_
	The first half of a hint, such as "Push the stick". In the last two, *{}* is
	the key's or button's name or number.

*action.walk*, *action.enter*, *action.next*, *action.tour*, *action.beam*, *action.full_speed*, *action.pause*, *action.map*, *action.debug*, *action.reset*, *action.drift*, *action.save*, *action.fullscreen*, *action.quit* = _TEXT_
	The second half, such as "to walk".

# [animations]

*folder* = _PATH_
	Holds a folder for each animation and world, as *beamctl import* writes them.
	Default:
	_/var/lib/beamd/animations_. One of the same name in
	_/boot/firmware/beamd/animations_ comes first.

*frame_ms* = _MILLISECONDS_|auto
	How long each frame shows, 14..60000. Default: *auto*, the animation's own.

*no_tear* = _SWITCH_
	Change frames only between pictures, which the circuit does not. Default: no.

*all_rows* = _SWITCH_
	Draw smaller, to show the four rows that the circuit cuts off. Default: no.

# [buttons]

*chip* = _LABEL_|auto|none
	The GPIO chip, as *gpiodetect* shows it in brackets. Default: *auto*, which is
	a Raspberry Pi's header, and *none* elsewhere.

*inc_px*, *inc_py*, *debug*, *reset*, *next* = _LINE_
	The first four hold the chip's pins of those names; *next* changes scene.
	Defaults: 22, 23, 24, 25 and 26.

*lineN* = _ACTION_
	A further button on line N, up to 32 of them. See *ACTIONS*. *none* switches
	off a named button on that line.

*active* = low|high
	Default: *low*, for switches to ground. *high* is for switches to 3.3 V.

*pull* = _SWITCH_
	Whether to use the built-in pull resistors: up for *low*, down for *high*.
	Turn it off for lines that have their own. Default: on.

*debounce* = _MILLISECONDS_
	0..1000. Default: 5.

# [input]

*keyboards*, *gamepads*, *touch* = auto|always|off
	When to read them; mice and remotes go with keyboards. Default: *auto*,
	while the picture covers the console.

*console* = start|on|off
	Whether holding Ctrl+Alt+Esc for 3 seconds gives the text console.
	Default: *start*, only for five minutes after *beamd* starts.

*console_idle* = _SECONDS_
	Without a key until the picture returns, 1..86400. Default: 600.

*flipped* = _SWITCH_
	For the *chip* layout on a monitor that lies on its other side, with the floor
	on top. Swaps left with right, and sky with floor. Default: off.

*vertical_mouse* = _SWITCH_
	Turn by moving the mouse up and down, to suit a picture that lies on its side.
	Default: off.

*mouse_speed* = _PERCENT_
	0..1000, where 0 stops the mouse from turning the view. Default: 100.

*dead_zone* = _PERCENT_
	Of a stick's or finger's travel that does nothing, 1..90. Default: 20.

*key\_NAME*, *btn\_NAME* = _ACTION_
	Bind a key by the name that *evtest* shows, such as key_f1 or btn_south, up to
	32 keys and axes. See *ACTIONS*.

*abs\_NAME*, *abs\_NAME-* = _ACTION_
	Bind an axis's high end or a trigger's pull, such as abs_z, and an axis's low
	end. Where only the high end has a movement, the low end has its opposite.

# [spi]

Words from an outside master. Scripts on the same machine need no setting.

*target*, *register_target* = _PATH_|none
	The spidev devices in target mode that take POV words and register words.
	Default: *none*.

*mode* = _MODE_
	Their SPI mode, 0..3. Default: 0.

*sclk*, *mosi*, *select*, *register_select* = _LINE_
	Take words at slow clocks on plain GPIO lines. Give *sclk*, *mosi*, and one
	select or both. Default: *none*.

*chip* = _LABEL_|auto|none
	The GPIO chip of those lines. Default: *auto*, a Raspberry Pi's header.

# [chip]

A real chip to keep in step.

*pov*, *registers* = _PATH_|none
	The spidev devices that are wired to its two ports. Default: *none*.

*speed* = _HZ_
	Their clock, 100000..5000000. Default: 1000000.

*vblank*, *reset*, *debug* = _LINE_
	The lines that are wired to those pins. Default: *none*.

*gpio* = _LABEL_|auto|none
	The GPIO chip of those lines. Default: *auto*, a Raspberry Pi's header.

*board* = _SERIAL_|none
	The USB serial number of a demo board. *beamctl board adopt* sets it. Default:
	*none*.

# ACTIONS

An _ACTION_ is one of:

- held for as long as the key is: *forward*, *back*, *left*, *right*,
  *turn-left*, *turn-right*, *zoom-in*, *zoom-out*, *run*, *crawl*, *inc_px*,
  *inc_py*, *debug*, *reg*, *reset*
- a movement at part strength, also held, such as *play forward 0.5*
- held to change what the mouse wheel does: *wheel-sky*, *wheel-floor*,
  *wheel-leak*, *wheel-double*
- *capture*, with which a window takes the pointer or lets it go
- a command of *beamctl*(1) that moves the view or chooses what shows, of up to
  127 bytes, such as *scene nyancat* or *sky #ff0000*
- *report*, which only gives lines to *beamctl events*
- *none*

# MISTAKES

A mistake is reported with its file, its line and the fix. *beamd* then does not
start, *--check-config* fails, and a reload keeps the running configuration.

The service starts with *--lenient*, and so runs without the bad line. It lists
the first four mistakes on the screen, in the log, in *beamctl status* and in
*beamctl doctor*. Until they are corrected and reloaded:

- A mistake in *[buttons]*, *[spi]* or *[chip]* switches that section off. Two keys
  that want one line or device switch off both sections.
- A mistake in *[input]* sets *console* to *off*, unless a later line sets it. A bad
  binding does nothing, and a bad *gamepads* is *off*. Keyboards are still read,
  or their keys would reach the login prompt.
- A line under the wrong heading counts for each section that has its key too,
  and a line under an unknown heading or none counts for *[input]*.
- A file that can't be read counts for every section.
- An *output* that can't be opened gives way to *auto*.

# SEE ALSO

*beamd*(1), *beamctl*(1), and _configuration.md_ in _/usr/share/doc/beamd_.
