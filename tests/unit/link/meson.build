unit_tests += {
  'link-update': [files('pin_bus.c', 'test_update.c'), [link_dep]],
  'link-board-session': [files('test_board_session.c'), [link_dep]],
}

executable('far-chip', 'far_chip.c', 'pin_bus.c', dependencies: [chips_dep, zlib])
executable('link-rate', 'link_rate.c', dependencies: link_dep)
