kiosk_deps = [scene_dep, world_dep]
kiosk_library = static_library(
  'kiosk',
  'chatter.c',
  'commands.c',
  'holds.c',
  'hours.c',
  'kiosk.c',
  'loans.c',
  'pins.c',
  'play.c',
  'playlist.c',
  'recorder.c',
  'report.c',
  dependencies: kiosk_deps,
)
kiosk_dep = declare_dependency(link_with: kiosk_library, dependencies: kiosk_deps)
