# The built-in rules compile C and Objective-C, and link.
CFLAGS := -Wall -Werror
OBJCFLAGS := $(CFLAGS)

main: main.o speaker.o word.o

%.o: %.mm
	$(OBJC) $(OBJCFLAGS) -c $< -o $@
