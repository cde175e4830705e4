unit_tests += {'painter': [files('painter.c'), [video_dep]]}
unit_tests += {'transform': [files('transform.c'), [video_dep]]}
