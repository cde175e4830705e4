board_program = custom_target(
  input: 'board_program.py',
  output: 'board_program.c',
  command: [find_program('embed.py'), '@INPUT@', '@OUTPUT@'],
)

link_dep = declare_dependency(
  link_with: static_library(
    'link',
    board_program,
    'board.c',
    'board_finder.c',
    'board_session.c',
    'link.c',
    'serial_port.c',
    'wired.c',
    dependencies: [base_dep, chips_dep, gpio_dep, libm, threads],
  ),
  dependencies: [base_dep, chips_dep],
)
