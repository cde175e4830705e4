control_dep = declare_dependency(
  link_with: static_library(
    'control',
    'beam_command.c',
    'client.c',
    'command.c',
    'listener.c',
    'play_command.c',
    'screenshot.c',
    'server.c',
    'session.c',
    'socket_path.c',
    'status_text.c',
    'values.c',
    dependencies: [base_dep, chips_dep],
  ),
  dependencies: [base_dep, chips_dep],
)
