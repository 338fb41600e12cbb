// A module map can name only a header whose path it knows.
#import <Foundation/Foundation.h>
