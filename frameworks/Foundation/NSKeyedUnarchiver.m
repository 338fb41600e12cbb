// Secure unarchiving. Base 1.31 takes the allowed classes and ignores them. Every object that it decodes
// comes from one method, so the class is checked there, before an instance is made.

#import <dlfcn.h>

#import "errors.h"
#import "overriding.h"

@interface NSKeyedUnarchiver (Base)
- (id)_decodeObject:(unsigned)index;
@end

// What an unarchiver needs beyond Base's ivars.
@interface ObjrtDecoding : NSObject
@property(nonatomic) NSDecodingFailurePolicy policy;
@property(nonatomic, retain) NSError *error;
@property(nonatomic, assign) NSSet *allowedClasses;
// Whether the caller named those for this very object, and not for a collection that it is in.
@property(nonatomic) BOOL exact;
@end

@implementation ObjrtDecoding

- (void)dealloc {
    [_error release];
    [super dealloc];
}

@end

static ObjrtDecoding *decodingOf(NSKeyedUnarchiver *unarchiver) {
    static char key;
    ObjrtDecoding *decoding = objc_getAssociatedObject(unarchiver, &key);
    if (decoding) return decoding;
    decoding = [[ObjrtDecoding new] autorelease];
    objc_setAssociatedObject(unarchiver, &key, decoding, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    return decoding;
}

static BOOL isAmong(Class cls, id<NSFastEnumeration> classes) {
    for (Class allowed in classes)
        if ([cls isSubclassOfClass:allowed]) return YES;
    return NO;
}

// The classes that Base's own decode without naming them.
static NSSet *withPartsOf(Class cls, NSSet *allowed) {
    if ([cls isSubclassOfClass:NSError.class])
        return [allowed setByAddingObjectsFromArray:@[ NSArray.class, NSDictionary.class, NSURL.class ]];
    return allowed;
}

static void refuse(NSString *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    NSString *reason = [[[NSString alloc] initWithFormat:format arguments:arguments] autorelease];
    va_end(arguments);
    [NSException raise:NSInvalidUnarchiveOperationException format:@"%@", reason];
}

// Decodes the root, which must be of the class `container`.
static id unarchive(Class unarchiverClass, NSData *data, Class container, NSSet *classes, NSError **error) {
    NSSet *allowed = [classes setByAddingObject:container];
    id root = [unarchiverClass unarchivedObjectOfClasses:allowed fromData:data error:error];
    if (!root || [root isKindOfClass:container]) return root;
    objrt_fail(error, NSCoderReadCorruptError, [NSString stringWithFormat:@"the root is no %@", container]);
    return nil;
}

// `collection`, if all its members are of the classes.
static id ofOnly(id collection, id<NSFastEnumeration> members, NSSet *classes, NSError **error) {
    for (id member in members) {
        if (isAmong([member class], classes)) continue;
        objrt_fail(error, NSCoderReadCorruptError, @"a member of the root is of an unexpected class");
        return nil;
    }
    return collection;
}

// Raises again, unless the policy is to set the error.
static void failWith(NSKeyedUnarchiver *unarchiver, NSException *exception) {
    if (decodingOf(unarchiver).policy == NSDecodingFailurePolicyRaiseException) @throw exception;
    NSError *error;
    objrt_fail(&error, NSCoderReadCorruptError, exception.reason ?: exception.name);
    [unarchiver failWithError:error];
}

static void *imageOf(IMP code) {
    Dl_info found;
    return dladdr(code, &found) ? found.dli_fbase : NULL;
}

// Ends the reference from `alloc`, after an initializer has raised. Those of Base and of this library
// clean nothing up as they are unwound, but some release the receiver first, which leaves it only the
// unarchiver's reference. A program's initializer answers for itself, as on Apple's systems.
static void abandon(id object) {
    void *image = imageOf([object methodForSelector:@selector(initWithCoder:)]);
    IMP bases = [NSKeyedUnarchiver instanceMethodForSelector:@selector(finishDecoding)];
    if ((image == imageOf(bases) || image == imageOf((IMP)abandon)) && [object retainCount] > 1)
        [object release];
}

// Base raises for a value of another type, whatever the policy, and so through the caller's initializer.
#define FOLLOW_POLICY(Type, name)                            \
    -(Type)objrt_##name : (NSString *)key {                  \
        @try {                                               \
            return [self objrt_##name:key];                  \
        } @catch (NSException * exception) {                 \
            failWith(self, exception);                       \
            return 0;                                        \
        }                                                    \
    }

@implementation NSKeyedUnarchiver (Darwin)

+ (void)load {
    OBJRT_WRAP(self, _decodeObject:);
    OBJRT_WRAP(self, decodeObjectForKey:);
    OBJRT_WRAP(self, decodeBoolForKey:);
    OBJRT_WRAP(self, decodeIntForKey:);
    OBJRT_WRAP(self, decodeIntegerForKey:);
    OBJRT_WRAP(self, decodeInt32ForKey:);
    OBJRT_WRAP(self, decodeInt64ForKey:);
    OBJRT_WRAP(self, decodeFloatForKey:);
    OBJRT_WRAP(self, decodeDoubleForKey:);
    OBJRT_WRAP(self, decodeBytesForKey:returnedLength:);
}

FOLLOW_POLICY(id, decodeObjectForKey)
FOLLOW_POLICY(BOOL, decodeBoolForKey)
FOLLOW_POLICY(int, decodeIntForKey)
FOLLOW_POLICY(NSInteger, decodeIntegerForKey)
FOLLOW_POLICY(int32_t, decodeInt32ForKey)
FOLLOW_POLICY(int64_t, decodeInt64ForKey)
FOLLOW_POLICY(float, decodeFloatForKey)
FOLLOW_POLICY(double, decodeDoubleForKey)

- (const uint8_t *)objrt_decodeBytesForKey:(NSString *)key returnedLength:(NSUInteger *)length {
    @try {
        return [self objrt_decodeBytesForKey:key returnedLength:length];
    } @catch (NSException *exception) {
        failWith(self, exception);
        if (length) *length = 0;
        return NULL;
    }
}

+ (id)unarchivedObjectOfClasses:(NSSet *)classes fromData:(NSData *)data error:(NSError **)error {
    NSKeyedUnarchiver *unarchiver = [[[self alloc] initForReadingFromData:data error:error] autorelease];
    return [unarchiver decodeTopLevelObjectOfClasses:classes forKey:NSKeyedArchiveRootObjectKey error:error];
}

+ (NSArray *)unarchivedArrayOfObjectsOfClasses:(NSSet *)classes
                                      fromData:(NSData *)data
                                         error:(NSError **)error {
    NSArray *root = unarchive(self, data, NSArray.class, classes, error);
    return ofOnly(root, root, classes, error);
}

+ (NSDictionary *)unarchivedDictionaryWithKeysOfClasses:(NSSet *)keyClasses
                                       objectsOfClasses:(NSSet *)valueClasses
                                               fromData:(NSData *)data
                                                  error:(NSError **)error {
    NSSet *classes = [keyClasses setByAddingObjectsFromSet:valueClasses];
    NSDictionary *root = unarchive(self, data, NSDictionary.class, classes, error);
    root = ofOnly(root, root, keyClasses, error);
    return ofOnly(root, root.allValues, valueClasses, error);
}

+ (id)unarchiveTopLevelObjectWithData:(NSData *)data error:(NSError **)error {
    NSKeyedUnarchiver *unarchiver = [[[self alloc] initForReadingFromData:data error:error] autorelease];
    unarchiver.requiresSecureCoding = NO;
    return [unarchiver decodeTopLevelObjectForKey:NSKeyedArchiveRootObjectKey error:error];
}

- (instancetype)initForReadingFromData:(NSData *)data error:(NSError **)error {
    // Base's initializer releases the receiver if it fails, but not if it raises.
    @try {
        self = [self initForReadingWithData:data];
        if (self && !([*(id *)objrt_ivar(self, "_objects") isKindOfClass:NSArray.class] &&
                      [*(id *)objrt_ivar(self, "_keyMap") isKindOfClass:NSDictionary.class]))
            refuse(@"it lacks its objects");
    } @catch (NSException *exception) {
        // If it could not count the objects, it has allocated this array and not initialized it.
        void **decoded = objrt_ivar(self, "_objMap");
        id objects = *(id *)objrt_ivar(self, "_objects");
        if (objects && ![objects respondsToSelector:@selector(count)])
            NSZoneFree(self.zone, *decoded), *decoded = NULL;
        [self release];
        self = nil;
    }
    if (!self) objrt_fail(error, NSCoderReadCorruptError, @"the data is not a keyed archive");
    if (!self) return nil;
    self.requiresSecureCoding = YES;
    self.decodingFailurePolicy = NSDecodingFailurePolicySetErrorAndReturn;
    return self;
}

- (NSDecodingFailurePolicy)decodingFailurePolicy {
    return decodingOf(self).policy;
}

- (void)setDecodingFailurePolicy:(NSDecodingFailurePolicy)policy {
    decodingOf(self).policy = policy;
}

- (NSSet *)allowedClasses {
    return decodingOf(self).allowedClasses;
}

- (NSError *)error {
    return decodingOf(self).error;
}

- (void)failWithError:(NSError *)error {
    if (self.decodingFailurePolicy == NSDecodingFailurePolicyRaiseException) [super failWithError:error];
    if (!self.error) decodingOf(self).error = error;
}

- (id)decodeObjectOfClasses:(NSSet *)classes forKey:(NSString *)key {
    ObjrtDecoding *decoding = decodingOf(self);
    NSSet *outer = decoding.allowedClasses;
    decoding.allowedClasses = classes, decoding.exact = classes != nil;
    @try {
        return [self decodeObjectForKey:key];
    } @finally {
        decoding.allowedClasses = outer, decoding.exact = NO;
    }
}

- (id)decodeTopLevelObjectOfClasses:(NSSet *)classes forKey:(NSString *)key error:(NSError **)error {
    ObjrtDecoding *decoding = decodingOf(self);
    NSDecodingFailurePolicy policy = decoding.policy;
    decoding.policy = NSDecodingFailurePolicySetErrorAndReturn;
    id object = [super decodeTopLevelObjectOfClasses:classes forKey:key error:error];
    if (error && decoding.error) *error = [[decoding.error retain] autorelease];
    decoding.policy = policy, decoding.error = nil;
    return object;
}

// The class that Base will make of an object's record.
- (Class)objrt_classOfRecord:(NSDictionary *)record among:(NSArray *)objects {
    NSDictionary *description = objects[[record[@"$class"][@"CF$UID"] intValue]];
    NSString *name = description[@"$classname"];
    Class cls = [self classForClassName:name] ?: [self.class classForClassName:name];
    if (cls || (cls = NSClassFromString(name))) return cls;
    cls = [self.delegate unarchiver:self cannotDecodeObjectOfClassName:name
                      originalClasses:description[@"$classes"]];
    if (!cls) refuse(@"there is no class named '%@'", name);
    [self setClass:cls forClassName:name];
    return cls;
}

// Raises unless the record may be decoded, and returns the classes that its parts may have.
- (NSSet *)objrt_check:(id)record among:(NSArray *)objects {
    ObjrtDecoding *decoding = decodingOf(self);
    NSSet *allowed = decoding.allowedClasses ?: [NSSet set];
    // Strings, numbers, data and dates stand in the archive as they are, and run no code. As on Apple's
    // systems, they need not be named where they are parts of something else.
    BOOL isPlain = ![record isKindOfClass:NSDictionary.class];
    if (isPlain && (!decoding.exact || [record isEqual:@"$null"])) return allowed;
    Class cls = isPlain ? [record classForKeyedArchiver] : [self objrt_classOfRecord:record among:objects];
    if (cls == objc_getClass("_NSKeyedCoderOldStyleArray") && !decoding.exact) return allowed;
    BOOL isText = !decoding.exact && isAmong(cls, @[ NSString.class, NSData.class ]);
    if (!isText && !isAmong(cls, allowed))
        refuse(@"a value was of the unexpected class '%@'; the allowed classes are %@", cls,
               allowed.allObjects);
    if (![cls respondsToSelector:@selector(supportsSecureCoding)] || ![cls supportsSecureCoding])
        refuse(@"class '%@' does not support secure coding", cls);
    return withPartsOf(cls, allowed);
}

- (id)objrt__decodeObject:(unsigned)index {
    ObjrtDecoding *decoding = decodingOf(self);
    if (decoding.error) return nil;
    NSArray *objects = *(id *)objrt_ivar(self, "_objects");
    NSSet *allowed = decoding.allowedClasses;
    // Base does not restore this after an exception.
    id *fields = objrt_ivar(self, "_keyMap"), outer = *fields;
    // Where Base is to keep the object, if this call makes it.
    id *made = NULL;
    BOOL isWhole = NO;
    @try {
        if (index >= objects.count) refuse(@"the archive has no object %u", index);
        id *decoded = **(id ***)objrt_ivar(self, "_objMap");
        if (!decoded[index]) made = &decoded[index];
        if (self.requiresSecureCoding)
            decoding.allowedClasses = [self objrt_check:objects[index] among:objects];
        decoding.exact = NO;
        id object = [self objrt__decodeObject:index];
        isWhole = !decoding.error;
        return isWhole ? object : nil;
    } @catch (NSException *exception) {
        if (made && *made) abandon(*made);
        failWith(self, exception);
        return nil;
    } @finally {
        // A later try must not be given what this one has left half made.
        if (made && !isWhole) [*made autorelease], *made = nil;
        decoding.allowedClasses = allowed;
        *fields = outer;
    }
}

@end
