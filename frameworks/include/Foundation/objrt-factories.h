// Base declares these class methods to return `id`, so `NSCalendar.currentCalendar.timeZone` would not
// compile, and a category cannot give them another type. While Base's headers are read, each name is a
// macro that ends the `+ (id)` before it, and starts a declaration with Apple's type.

#import <Foundation/NSObject.h>

#define OBJRT_TYPED objrt_untyped NS_UNAVAILABLE; + (instancetype)

#define alphanumericCharacterSet OBJRT_TYPED alphanumericCharacterSet
#define autoupdatingCurrentCalendar OBJRT_TYPED autoupdatingCurrentCalendar
#define autoupdatingCurrentLocale OBJRT_TYPED autoupdatingCurrentLocale
#define calendarWithIdentifier OBJRT_TYPED calendarWithIdentifier
#define characterSetWithCharactersInString OBJRT_TYPED characterSetWithCharactersInString
#define characterSetWithRange OBJRT_TYPED characterSetWithRange
#define controlCharacterSet OBJRT_TYPED controlCharacterSet
#define currentCalendar OBJRT_TYPED currentCalendar
#define currentQueue OBJRT_TYPED currentQueue
#define dataWithBytes OBJRT_TYPED dataWithBytes
#define dataWithCapacity OBJRT_TYPED dataWithCapacity
#define dataWithContentsOfFile OBJRT_TYPED dataWithContentsOfFile
#define dataWithContentsOfURL OBJRT_TYPED dataWithContentsOfURL
#define dataWithData OBJRT_TYPED dataWithData
#define dataWithLength OBJRT_TYPED dataWithLength
#define decimalDigitCharacterSet OBJRT_TYPED decimalDigitCharacterSet
#define errorWithDomain OBJRT_TYPED errorWithDomain
#define indexPathWithIndex OBJRT_TYPED indexPathWithIndex
#define indexPathWithIndexes OBJRT_TYPED indexPathWithIndexes
#define indexSetWithIndex OBJRT_TYPED indexSetWithIndex
#define indexSetWithIndexesInRange OBJRT_TYPED indexSetWithIndexesInRange
#define letterCharacterSet OBJRT_TYPED letterCharacterSet
#define lowercaseLetterCharacterSet OBJRT_TYPED lowercaseLetterCharacterSet
#define mainQueue OBJRT_TYPED mainQueue
#define newlineCharacterSet OBJRT_TYPED newlineCharacterSet
#define punctuationCharacterSet OBJRT_TYPED punctuationCharacterSet
#define scannerWithString OBJRT_TYPED scannerWithString
#define sortDescriptorWithKey OBJRT_TYPED sortDescriptorWithKey
#define symbolCharacterSet OBJRT_TYPED symbolCharacterSet
#define uppercaseLetterCharacterSet OBJRT_TYPED uppercaseLetterCharacterSet
#define URLFragmentAllowedCharacterSet OBJRT_TYPED URLFragmentAllowedCharacterSet
#define URLHostAllowedCharacterSet OBJRT_TYPED URLHostAllowedCharacterSet
#define URLPathAllowedCharacterSet OBJRT_TYPED URLPathAllowedCharacterSet
#define URLQueryAllowedCharacterSet OBJRT_TYPED URLQueryAllowedCharacterSet
#define whitespaceAndNewlineCharacterSet OBJRT_TYPED whitespaceAndNewlineCharacterSet
#define whitespaceCharacterSet OBJRT_TYPED whitespaceCharacterSet

#import <Foundation/NSCalendar.h>
#import <Foundation/NSCharacterSet.h>
#import <Foundation/NSData.h>
#import <Foundation/NSError.h>
#import <Foundation/NSIndexPath.h>
#import <Foundation/NSIndexSet.h>
#import <Foundation/NSLocale.h>
#import <Foundation/NSOperation.h>
#import <Foundation/NSScanner.h>
#import <Foundation/NSSortDescriptor.h>

#undef alphanumericCharacterSet
#undef autoupdatingCurrentCalendar
#undef autoupdatingCurrentLocale
#undef calendarWithIdentifier
#undef characterSetWithCharactersInString
#undef characterSetWithRange
#undef controlCharacterSet
#undef currentCalendar
#undef currentQueue
#undef dataWithBytes
#undef dataWithCapacity
#undef dataWithContentsOfFile
#undef dataWithContentsOfURL
#undef dataWithData
#undef dataWithLength
#undef decimalDigitCharacterSet
#undef errorWithDomain
#undef indexPathWithIndex
#undef indexPathWithIndexes
#undef indexSetWithIndex
#undef indexSetWithIndexesInRange
#undef letterCharacterSet
#undef lowercaseLetterCharacterSet
#undef mainQueue
#undef newlineCharacterSet
#undef punctuationCharacterSet
#undef scannerWithString
#undef sortDescriptorWithKey
#undef symbolCharacterSet
#undef uppercaseLetterCharacterSet
#undef URLFragmentAllowedCharacterSet
#undef URLHostAllowedCharacterSet
#undef URLPathAllowedCharacterSet
#undef URLQueryAllowedCharacterSet
#undef whitespaceAndNewlineCharacterSet
#undef whitespaceCharacterSet
#undef OBJRT_TYPED
