project('greeting', 'c', 'objc', 'objcpp', default_options: ['werror=true'])

word = shared_library('word', 'word.m')
# The program names no symbol of this one, and Meson links with --as-needed.
categories = shared_library('categories', 'greeting.m', link_with: word)
speaker = static_library('speaker', 'speaker.mm', objcpp_args: '-fobjc-arc')
executable('main', 'main.c', link_with: [speaker, categories, word])
