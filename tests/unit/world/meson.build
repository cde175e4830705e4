game = files('../../../daemon/play.c')
game_deps = [world_dep, control_dep, declare_dependency(include_directories: '../../../daemon')]

unit_tests += {
  'tour': [files('test_tour.c'), [world_dep]],
  'game': [files('test_game.c') + game, game_deps],
  'left-and-right': [files('test_left_and_right.c') + game, game_deps + [video_dep]],
  'hands': [files('test_hands.c'), [config_dep]],
  'button': [files('test_button.c'), [config_dep]],
}
