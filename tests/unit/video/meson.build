unit_tests += {'painter': [files('painter.c'), [video_dep]]}
