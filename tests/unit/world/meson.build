unit_tests += {
  'tour': [files('test_tour.c'), [kiosk_dep]],
  'game': [files('test_game.c'), [kiosk_dep]],
  'left-and-right': [files('test_left_and_right.c'), [kiosk_dep]],
}
