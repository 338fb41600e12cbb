// A small accounting application on GNUstep Base, under ARC. `ledger PHASE` runs one phase several
// times, and prints the best time in milliseconds and a checksum.
#import <Foundation/Foundation.h>
#include <string.h>
#include <time.h>

@class Account;

@interface Entry : NSObject <NSCoding>
@property(nonatomic, weak) Account *account;
@property(copy) NSString *memo;
@property(nonatomic) long cents;
@end

@implementation Entry
- (instancetype)initWithCoder:(NSCoder *)coder {
    _memo = [coder decodeObjectForKey:@"memo"];
    _cents = [coder decodeInt64ForKey:@"cents"];
    return self;
}
- (void)encodeWithCoder:(NSCoder *)coder {
    [coder encodeObject:_memo forKey:@"memo"];
    [coder encodeInt64:_cents forKey:@"cents"];
}
@end

@interface Account : NSObject
@property(nonatomic, readonly) NSMutableArray *entries;
@property(nonatomic, copy) long (^fee)(Entry *);
@property(nonatomic) long balance;
@end

@implementation Account
- (instancetype)init {
    _entries = [NSMutableArray array];
    return self;
}
- (void)post:(long)cents memo:(NSString *)memo {
    Entry *entry = [Entry new];
    entry.account = self;
    entry.memo = memo;
    entry.cents = cents;
    [_entries addObject:entry];
    self.balance += cents - (_fee ? _fee(entry) : 0);
}
@end

@interface Auditor : NSObject
@property(nonatomic) long changes;
@end

@implementation Auditor
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change
                       context:(void *)context {
    _changes++;
}
@end

static Account *account_with(int entries) {
    Account *account = [Account new];
    for (int i = 0; i < entries; i++)
        [account post:i * 31 % 997 memo:[NSString stringWithFormat:@"invoice number %d", i % 300]];
    return account;
}

static long posting(void) {
    long total = 0;
    for (int i = 0; i < 5000; i++) {
        Account *account = [Account new];
        account.fee = ^(Entry *entry) { return entry.account.balance % (i + 1); };
        for (int k = 0; k < 20; k++) [account post:k memo:@"a standing order"];
        total += account.balance;
    }
    return total;
}

static long querying(void) {
    NSPredicate *large = [NSPredicate predicateWithFormat:@"cents > 300"];
    NSArray *order = @[ [NSSortDescriptor sortDescriptorWithKey:@"cents" ascending:YES] ];
    NSArray *found = [account_with(8000).entries filteredArrayUsingPredicate:large];
    return [[[found sortedArrayUsingDescriptors:order] valueForKeyPath:@"@sum.cents"] longValue];
}

// Base takes quadratic time over a large archive, so these are small ones.
static long archiving(void) {
    long total = 0;
    for (int i = 0; i < 20; i++) {
        NSData *data = [NSKeyedArchiver archivedDataWithRootObject:account_with(30 + i).entries];
        total += [[[NSKeyedUnarchiver unarchiveObjectWithData:data] lastObject] cents];
    }
    return total;
}

static long auditing(void) {
    Auditor *auditor = [Auditor new];
    for (int i = 0; i < 1000; i++) {
        Account *account = [Account new];
        [account addObserver:auditor forKeyPath:@"balance" options:0 context:NULL];
        for (int k = 0; k < 10; k++) [account post:k memo:@"interest"];
        [account removeObserver:auditor forKeyPath:@"balance"];
    }
    return auditor.changes;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
    struct { const char *name; long (*run)(void); } phases[] = {
        {"posting", posting}, {"querying", querying}, {"archiving", archiving}, {"auditing", auditing}};
    for (size_t i = 0; argc == 2 && i < sizeof phases / sizeof *phases; i++) {
        if (strcmp(argv[1], phases[i].name)) continue;
        double best = INFINITY;
        long checksum = 0;
        for (int round = 0; round < 5; round++) {
            double start = milliseconds();
            @autoreleasepool { checksum = phases[i].run(); }
            best = MIN(best, milliseconds() - start);
        }
        printf("%f %ld\n", best, checksum);
        fflush(stdout);
        // Base's handlers at exit can crash libobjc2, whose tables are destroyed before they run.
        _Exit(0);
    }
    fprintf(stderr, "usage: %s posting|querying|archiving|auditing\n", argv[0]);
    return 2;
}
