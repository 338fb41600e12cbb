#import "word.h"

@implementation Word
@end
