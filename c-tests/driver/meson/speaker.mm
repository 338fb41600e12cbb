#import "word.h"
#include <iostream>

extern "C" void speak(void) { std::cout << [Word greeting] << '\n'; }
