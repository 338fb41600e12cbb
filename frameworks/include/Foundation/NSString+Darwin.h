// What Apple's NSString has and Base's lacks.

#import <Foundation/NSString.h>

@interface NSString (Darwin)
/// Encodes as many whole characters of the range as fit, with no terminator. With no buffer, it only
/// measures. The result is whether any was converted.
- (BOOL)getBytes:(void *)buffer
         maxLength:(NSUInteger)maxLength
        usedLength:(NSUInteger *)usedLength
          encoding:(NSStringEncoding)encoding
           options:(NSStringEncodingConversionOptions)options
             range:(NSRange)range
    remainingRange:(NSRange *)remainingRange;

/// A nil locale gives the mapping that is no language's.
- (NSString *)uppercaseStringWithLocale:(NSLocale *)locale;
- (NSString *)lowercaseStringWithLocale:(NSLocale *)locale;
- (NSString *)capitalizedStringWithLocale:(NSLocale *)locale;
@property(readonly, copy) NSString *localizedUppercaseString;
@property(readonly, copy) NSString *localizedLowercaseString;
@property(readonly, copy) NSString *localizedCapitalizedString;

/// Takes out the distinctions of case, diacritics or width that the options ignore.
- (NSString *)stringByFoldingWithOptions:(NSStringCompareOptions)options locale:(NSLocale *)locale;
/// The transform is one of ICU's, such as "Any-Latin". The result is nil if there is no such one.
- (NSString *)stringByApplyingTransform:(NSString *)transform reverse:(BOOL)reverse;

- (BOOL)localizedCaseInsensitiveContainsString:(NSString *)string;
/// Ignores case and diacritics.
- (BOOL)localizedStandardContainsString:(NSString *)string;
/// The order of file names: digits count as numbers, and case only breaks ties.
- (NSComparisonResult)localizedStandardCompare:(NSString *)string;
@end
