// How <objc/typed.h> works in C++ and Objective-C++. Nothing here is for a program to use.

#if !defined(OBJC_OBJRT_TYPED_CXX_H) && defined(__cplusplus)
#define OBJC_OBJRT_TYPED_CXX_H

#include <objc/objrt-typed-core.h>

#define OBJRT_ASSERT(...) static_assert(__VA_ARGS__)
#define OBJRT_MEMBER(type, field) static_cast<type *>(nullptr)->field

extern "C++" {
#include <type_traits>

// OBJRT_STRUCT specializes this.
template <class T> struct objrt_declared {
    enum { is_declared = 0 };
    static const objrt_record_t *record() { return nullptr; }
};

// Each file has its own copy, or the linker would choose one file's NDEBUG and ARC for them all.
namespace objrt_typed {
namespace {

template <bool is, class A, class B> using choose = typename std::conditional<is, A, B>::type;
template <class T> using plain = typename std::remove_cv<T>::type;
template <class T> using pointee = plain<typename std::remove_pointer<T>::type>;
template <class T> constexpr bool is_integer() { return std::is_integral<T>::value || std::is_enum<T>::value; }
template <class T> constexpr bool is_record() { return std::is_class<T>::value || std::is_union<T>::value; }

#ifdef __OBJC__
template <class T> struct listed {
    enum { is_known = 1 };
    static const char *code() { return @encode(T); }
};
#else
template <class T, bool = std::is_enum<T>::value> struct listed {
    enum { is_known = is_integer<T>() || std::is_pointer<T>::value };
    static const char *code() { return is_integer<T>() ? OBJRT_INTEGER(sizeof(T)) : is_known ? "^?" : "?"; }
};
template <class T> struct listed<T, true> : listed<typename std::underlying_type<T>::type> {};
#define OBJRT_LIST(type, text)                     \
    template <> struct listed<type> {              \
        enum { is_known = 1 };                     \
        static const char *code() { return text; } \
    };
#define OBJRT_LIST_SCALAR(type, code, pointer) \
    OBJRT_LIST(type, code) OBJRT_LIST(type *, pointer) OBJRT_LIST(type const *, "r" pointer)
OBJRT_SCALARS(OBJRT_LIST_SCALAR)
OBJRT_POINTERS(OBJRT_LIST)
#ifdef __BLOCKS__
template <class R, class... A> struct listed<R (^)(A...), false> {
    enum { is_known = 1 };
    static const char *code() { return "@?"; }
};
#endif
#endif

template <class T, class Record = pointee<T>> objrt_type_t describe() {
    static_assert(listed<plain<T>>::is_known != 0 || objrt_declared<plain<T>>::is_declared != 0, OBJRT_UNKNOWN_TYPE);
    static_assert(!is_record<T>() || std::is_trivially_copyable<T>::value,
                  "an encoding cannot describe a class with a destructor or a copy constructor");
#if __has_feature(objc_arc)
    static_assert(!std::is_convertible<T, __strong id *>::value, OBJRT_STRONG_OUT);
#endif
    return {listed<plain<T>>::code(), objrt_declared<plain<Record>>::record(), sizeof(T), alignof(T)};
}

// A field that points at a struct does not describe it, since that may be its own.
template <class T> objrt_field_t describe_field() {
    typedef typename std::remove_all_extents<T>::type Element;
    return {describe<Element, Element>(), sizeof(T), std::is_array<T>::value};
}

// A char stands for void. A bool is received as a char, which a method that returns BOOL may give
// any value.
template <class R> using value = choose<std::is_void<R>::value, char, plain<R>>;
template <class R> using returned = choose<std::is_same<value<R>, bool>::value, char, value<R>>;
template <class A>
using promoted = choose<is_integer<A>() && sizeof(A) < 4, int,
                        choose<std::is_same<A, decltype(nullptr)>::value, void *, A>>;
template <class A> using parameter = choose<std::is_array<A>::value, typename std::decay<A>::type, A>;

// All the calls that have these types share one site.
template <unsigned form, class R, class... A> objrt_site_t *shared_site() {
    static const objrt_type_t types[] = {describe<value<R>>(), describe<A>()...};
    static objrt_site_t site = {nullptr, nullptr, nullptr, types, sizeof...(A),
                                form | OBJRT_FILE_FLAGS | (std::is_void<R>::value ? OBJRT_VOID : 0u)};
    return &site;
}

constexpr unsigned colons(const char *text) { return *text ? (*text == ':') + colons(text + 1) : 0; }

// What the compiler can tell of a selector from its spelling.
constexpr int spelled(const char *text) { return *text == '"' ? static_cast<int>(colons(text)) : -1; }

inline SEL selector(SEL sel) { return sel; }
inline SEL selector(const char *name) { return sel_registerName(name); }

inline id receiver(id object) { return object; }
#ifndef __OBJC__
inline id receiver(Class cls) { return reinterpret_cast<id>(cls); }
inline id receiver(decltype(nullptr)) { return nullptr; }
#endif

inline id target(id self, objc_super *, std::false_type) { return self; }
inline objc_super *target(id, objc_super *above, std::true_type) { return above; }

template <unsigned form, class R, class... A>
inline R send_promoted(Class cls, id self, SEL sel, A... arguments) {
    enum { is_word = sizeof(returned<R>) <= 8 && !is_record<R>() };
    objc_super above = {self, form == OBJRT_SUPER ? objrt_superclassFor(cls, self) : nullptr};
    if (OBJRT_CHECKS_SENDS) {
        const void *values[] = {static_cast<const void *>(&arguments)..., nullptr};
        objrt_checkSend(shared_site<form, R, A...>(), self, above.super_class, sel, values);
    }
    void *entry = reinterpret_cast<void *>(objc_msgSend);
    if (!is_word || form == OBJRT_SUPER) {
        objrt_site_t *site = shared_site<form, R, A...>();
        if (!__atomic_load_n(&site->send, __ATOMIC_ACQUIRE)) objrt_prepareSend(site, sel);
        entry = __atomic_load_n(&site->send, __ATOMIC_RELAXED);
        // A constructor might not give zero, and a struct with a const field has none.
        alignas(returned<R>) static const char zeros[sizeof(returned<R>)] = {};
        const void *zero = zeros;
        if (!self) return static_cast<R>(*static_cast<returned<R> const *>(zero));
    }
    auto first = target(self, &above, std::integral_constant<bool, form == OBJRT_SUPER>());
    typedef choose<form == OBJRT_VARIADIC, returned<R> (*)(decltype(first), SEL, A..., ...),
                   returned<R> (*)(decltype(first), SEL, A...)> Function;
    objrt_willSend((shared_site<form, R, A...>()), self, sel);
    returned<R> result = reinterpret_cast<Function>(entry)(first, sel, arguments...);
    objrt_didSend((shared_site<form, R, A...>()), self, sel, static_cast<const void *>(&result));
    return static_cast<R>(result);
}

// GCC warns of a NULL among the arguments of a function that is given template arguments.
template <unsigned form, int count, class R> struct message {
    template <class Name, class... A>
    static R send(SEL *cache, Class cls, id self, Name name, A... arguments) {
        constexpr int given = sizeof...(A);
        static_assert(count < 0 || count == given || (form == OBJRT_VARIADIC && count < given),
                      OBJRT_WRONG_COUNT);
        SEL sel = count < 0 ? selector(name) : __atomic_load_n(cache, __ATOMIC_ACQUIRE);
        if (count >= 0 && __builtin_expect(!sel, 0))
            __atomic_store_n(cache, sel = selector(name), __ATOMIC_RELEASE);
        return send_promoted<form, R, promoted<A>...>(cls, self, sel,
                                                      static_cast<promoted<A>>(arguments)...);
    }
};

template <int count, class R, class... A> struct method {
    static_assert(count < 0 || count == sizeof...(A), OBJRT_WRONG_COUNT);
    template <class Function> static BOOL add(Class cls, SEL sel, Function function) {
        static_assert(std::is_convertible<Function, R (*)(id, SEL, A...)>::value ||
                          std::is_convertible<Function, R (*)(Class, SEL, A...)>::value, OBJRT_WRONG_FUNCTION);
        return objrt_addTypedMethod(shared_site<OBJRT_PLAIN, R, parameter<A>...>(), cls, sel,
                                    reinterpret_cast<void *>(+function));
    }
};

template <class T> plain<T> get(const aspect_info_t *info, long index) {
    alignas(T) char room[sizeof(T)];
    return *static_cast<T const *>(aspect_getTyped(shared_site<OBJRT_PLAIN, T>(), info, index, room));
}

template <class T> void set(aspect_info_t *info, long index, T given) {
    aspect_setTyped(shared_site<OBJRT_PLAIN, T>(), info, index, static_cast<const void *>(&given));
}

} // namespace
} // namespace objrt_typed
}

#define OBJRT_SPELLED(name) objrt_typed::spelled(OBJRT_TEXT(name))

#define OBJRT_SEND_AS(form, type, cls, self, ...)                                        \
    (objrt_typed::message<form, OBJRT_SPELLED(OBJRT_FIRST(__VA_ARGS__, ~)), type>::send( \
        []() -> SEL * { static SEL objrt_cache; return &objrt_cache; }(), cls,           \
        objrt_typed::receiver(self), __VA_ARGS__))

#define OBJRT_ADD_TO(cls, name, function, ...) \
    (objrt_typed::method<OBJRT_SPELLED(name), __VA_ARGS__>::add(cls, objrt_typed::selector(name), function))

#define OBJRT_GET(info, index, type) (objrt_typed::get<type>(info, index))
#define OBJRT_SET(info, index, type, ...) (objrt_typed::set<type>(info, index, __VA_ARGS__))

#define OBJRT_DECLARE_WITH(T, members, fields, ...)                                \
    extern "C++" {                                                                 \
    template <> struct objrt_declared<T> {                                         \
        enum { is_declared = 1 };                                                  \
        OBJRT_UNWRAP members static const objrt_record_t *record() {               \
            OBJRT_UNWRAP fields static const objrt_record_t whole = {__VA_ARGS__}; \
            return &whole;                                                         \
        }                                                                          \
    };                                                                             \
    }                                                                              \
    static_assert(true, "")
#define OBJRT_UNWRAP(...) __VA_ARGS__

#define OBJRT_DECLARE_ENCODED(T, encoding) OBJRT_DECLARE_WITH(T, (), (), encoding, nullptr, 0)

// A field that was left out may lie where the twin has padding, but then one more value would fit.
#define OBJRT_DECLARE(keyword, opener, T, ...)                                   \
    OBJRT_DECLARE_WITH(                                                          \
        T,                                                                       \
        (OBJRT_TWIN(keyword, objrt_twin, T, __VA_ARGS__);                        \
         template <class objrt_whole>                                            \
         static char has_more(decltype(objrt_whole{OBJRT_EACH(OBJRT_BRACES, ~, ~, __VA_ARGS__){}}) *); \
         template <class> static long has_more(...);                             \
         static_assert(sizeof(has_more<T>(nullptr)) != 1, OBJRT_WRONG_FIELDS);), \
        (static const objrt_field_t fields[] = {OBJRT_EACH(OBJRT_DESCRIBE_FIELD, T, ~, __VA_ARGS__)};), \
        opener #T, fields, OBJRT_COUNT(~, __VA_ARGS__))
#define OBJRT_BRACES(c, n, field) {},
#define OBJRT_DESCRIBE_FIELD(T, n, field) objrt_typed::describe_field<decltype(OBJRT_MEMBER(T, field))>(),

#endif
