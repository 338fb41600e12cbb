project('related', 'objc', default_options: ['warning_level=2', 'werror=true'])
executable('related', 'related.m', dependencies: dependency('objrt-objc'))
