#import "host.h"

@interface Plugin : Host
@end
@implementation Plugin
+ (void)load { note("Plugin"); }
+ (Protocol *)protocol { return @protocol(Shared); }
@end

@interface Host (Plugin)
@end
@implementation Host (Plugin)
+ (void)load { note("Host(Plugin)"); }
- (const char *)origin { return "plug-in"; }
@end

Class plugin_class(void) { return [Plugin class]; }
