// How <objc/typed.h> works in C and Objective-C. Nothing here is for a program to use.
//
// A macro evaluates each argument into a variable, describes the types in a static site, and leaves
// all judgement to the runtime. Only those variables need unique names, since whatever is nested in
// an argument has ended before the others are declared.

#if !defined(OBJC_OBJRT_TYPED_C_H) && !defined(__cplusplus)
#define OBJC_OBJRT_TYPED_C_H

#include <objc/objrt-typed-core.h>
#include <objc/objrt-typed-slots.h>

#define OBJRT_ASSERT(...) __extension__ _Static_assert(__VA_ARGS__)
#define OBJRT_CHOOSE __builtin_choose_expr
#define OBJRT_SAME __builtin_types_compatible_p
#define OBJRT_MEMBER(type, field) ((type *)0)->field

// Nested macros must not draw -Wshadow. GCC misplaces a pragma in a macro's argument, and clang 22
// calls __COUNTER__ an extension.
#ifdef __clang__
#define OBJRT_UNIQUE objrt_own
#define OBJRT_BEGIN                                                                   \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wshadow\"") \
    _Pragma("clang diagnostic ignored \"-Wauto-var-id\"")
#define OBJRT_END _Pragma("clang diagnostic pop")
#else
#define OBJRT_UNIQUE OBJRT_JOIN(objrt_, __COUNTER__)
#define OBJRT_BEGIN
#define OBJRT_END
#endif

// Types

// ARC allows a pointer to an object pointer of no stated ownership only if that is const.
#if __has_feature(objc_arc)
#define OBJRT_UNOWNED const
#else
#define OBJRT_UNOWNED
#endif

// An expression of the type, for use where it is not evaluated. A char stands for void.
#define OBJRT_SAMPLE(type) \
    (*OBJRT_CHOOSE(OBJRT_SAME(type, void), (char *)0, (__typeof__(type) OBJRT_UNOWNED *)0))
#define OBJRT_VALUE_TYPE(type) __typeof__(((void)0, OBJRT_SAMPLE(type)))

// The numbers are those of GCC's typeclass.h. clang gives a block none.
#define OBJRT_IS_INTEGER(x) (__builtin_classify_type(x) >= 1 && __builtin_classify_type(x) <= 4)
#define OBJRT_IS_POINTER(x) (__builtin_classify_type(x) == 5)
#define OBJRT_IS_RECORD(x) (__builtin_classify_type(x) == 12 || __builtin_classify_type(x) == 13)
#define OBJRT_IS_BLOCK(x) (__builtin_classify_type(x) == -1 && __has_extension(blocks))

#ifdef __OBJC__
#define OBJRT_CODE(x) @encode(__typeof__(x))
#define OBJRT_RECORD(x) 0
#define OBJRT_IS_KNOWN(x) 1
#else
#define OBJRT_SCALAR_CASE(type, code, pointer) type: code, type *: pointer, type const *: "r" pointer,
#define OBJRT_POINTER_CASE(type, code) type: code,
#if __STDC_VERSION__ >= 202311L
#define OBJRT_NULLPTR_CASE typeof(nullptr): "^v",
#else
#define OBJRT_NULLPTR_CASE
#endif
#define OBJRT_LISTED(x, otherwise)                                                  \
    _Generic(x, OBJRT_SCALARS(OBJRT_SCALAR_CASE) OBJRT_POINTERS(OBJRT_POINTER_CASE) \
                    OBJRT_NULLPTR_CASE default: otherwise)
#define OBJRT_CODE(x)                                                \
    OBJRT_LISTED(x, OBJRT_IS_INTEGER(x)   ? OBJRT_INTEGER(sizeof(x)) \
                    : OBJRT_IS_POINTER(x) ? "^?"                     \
                    : OBJRT_IS_BLOCK(x)   ? "@?"                     \
                                          : "?")
#define OBJRT_RECORD_CASE(n)                                                \
    objrt_type_##n: &objrt_record_##n, objrt_type_##n *: &objrt_record_##n, \
    objrt_type_##n const *: &objrt_record_##n,
#define OBJRT_RECORD(x) _Generic(x, OBJRT_SLOTS(OBJRT_RECORD_CASE) default: (void *)0)
#define OBJRT_IS_KNOWN(x)                                               \
    (OBJRT_IS_INTEGER(x) || OBJRT_IS_POINTER(x) || OBJRT_IS_BLOCK(x) || \
     _Generic(OBJRT_LISTED(x, OBJRT_RECORD(x)), void *: 0, default: 1))
#endif

// The objrt_type_t of a type that has a name.
#define OBJRT_DESCRIBE(type) OBJRT_DESCRIBE_VALUE((*(type const *)0))
#define OBJRT_DESCRIBE_VALUE(x)      \
    {OBJRT_CODE(x), OBJRT_RECORD(x), \
     sizeof(x) + 0 * sizeof(struct { _Static_assert(OBJRT_IS_KNOWN(x), OBJRT_UNKNOWN_TYPE); char c; }), \
     __alignof__(__typeof__(x))}

// Declares `objrt_site` for this result type, and for the arguments' types `objrt_type_of_n`.
#define OBJRT_SITE(form, type, ...)                                                       \
    typedef OBJRT_VALUE_TYPE(type) objrt_value;                                           \
    static const objrt_type_t objrt_types[] = {                                           \
        OBJRT_DESCRIBE(objrt_value) OBJRT_EACH(OBJRT_DESCRIBE_ARGUMENT, ~, __VA_ARGS__)}; \
    static objrt_site_t objrt_site = {                                                    \
        0, 0, 0, objrt_types, OBJRT_COUNT(__VA_ARGS__),                                   \
        (form) | OBJRT_FILE_FLAGS | (OBJRT_SAME(type, void) ? OBJRT_VOID : 0)}
#define OBJRT_DESCRIBE_ARGUMENT(c, n, x) , OBJRT_DESCRIBE(objrt_type_of_##n)

// Operands

// The comma makes an array a pointer, and a bit-field an integer.
#define OBJRT_EVALUATE(v, n, x) __auto_type OBJRT_JOIN(v, _##n) = ((void)0, (x));

// C only warns of a pointer of the wrong type, so what must be an `id` or a `Class` is tested.
#ifdef __OBJC__
#define OBJRT_EVALUATE_AS(type, v, n, x) type OBJRT_JOIN(v, _##n) = (x);
#else
#define OBJRT_EVALUATE_AS(type, v, n, x)                                                     \
    OBJRT_EVALUATE(v, given_##n, x)                                                          \
    OBJRT_ASSERT(OBJRT_IS_##type(OBJRT_JOIN(v, _given_##n)), "this must be of type " #type); \
    type OBJRT_JOIN(v, _##n) = (type)OBJRT_JOIN(v, _given_##n);
#endif
#define OBJRT_IS_Class(x) _Generic(x, Class: 1, void *: 1, default: 0)
#define OBJRT_IS_id(x) _Generic(x, id: 1, default: OBJRT_IS_Class(x) || OBJRT_IS_BLOCK(x))

// Selectors

#define OBJRT_EVALUATE_NAME(v, x)                                                                 \
    OBJRT_EVALUATE(v, name_, x)                                                                   \
    OBJRT_ASSERT(_Generic(OBJRT_JOIN(v, _name_), SEL: 1, char *: 1, const char *: 1, default: 0), \
                 "a selector must be a string or a SEL");

// A literal with n colons is followed by 26 more. What is left after n + 1 of them tells the count.
#define OBJRT_ASSERT_COLONS(form, name, ...)                                         \
    OBJRT_ASSERT(!OBJRT_IS_LITERAL(name) || (form) == OBJRT_VARIADIC ||              \
                     __builtin_strlen(OBJRT_EACH(OBJRT_BEFORE_COLON, ~, __VA_ARGS__) \
                                          __builtin_strchr(OBJRT_TEXT(name) "::::::::::::::::::::::::::", ':') \
                                              OBJRT_EACH(OBJRT_AFTER_COLON, ~, __VA_ARGS__)) == 26, \
                 OBJRT_WRONG_COUNT)
#define OBJRT_BEFORE_COLON(c, n, x) __builtin_strchr(
#define OBJRT_AFTER_COLON(c, n, x) + 1, ':')

#define OBJRT_NAME_IN(x) _Generic(x, SEL: "", default: x)
#define OBJRT_SELECTOR_IN(x) _Generic(x, SEL: x, default: sel_registerName(OBJRT_NAME_IN(x)))

// Sends

#define OBJRT_SEND_AS(form, ...) \
    OBJRT_SEND_WITH(OBJRT_UNIQUE, form, OBJRT_TAIL_##form, __VA_ARGS__)
#define OBJRT_TAIL_OBJRT_PLAIN()
#define OBJRT_TAIL_OBJRT_SUPER()
#define OBJRT_TAIL_OBJRT_VARIADIC() , ...

// A bool is received as a char, which a method that returns BOOL may give any value.
#define OBJRT_SEND_WITH(v, form, tail, type, cls, receiver, ...)                                \
    __extension__({ OBJRT_BEGIN                                                                 \
        OBJRT_EVALUATE_AS(Class, v, class, cls)                                                 \
        OBJRT_EVALUATE_AS(id, v, self, receiver)                                                \
        OBJRT_EVALUATE_NAME(v, OBJRT_FIRST(__VA_ARGS__, ~))                                     \
        OBJRT_EACH(OBJRT_EVALUATE, v, __VA_ARGS__)                                              \
        OBJRT_EACH(OBJRT_PROMOTE, v, __VA_ARGS__)                                               \
        OBJRT_ASSERT_COLONS(form, OBJRT_FIRST(__VA_ARGS__, ~), __VA_ARGS__);                    \
        enum { objrt_is_literal = OBJRT_IS_LITERAL(OBJRT_FIRST(__VA_ARGS__, ~)) };              \
        OBJRT_SITE(form, type, __VA_ARGS__);                                                    \
        id objrt_self = OBJRT_JOIN(v, _self);                                                   \
        SEL objrt_sel = objrt_is_literal                                                        \
                            ? objrt_literal(&objrt_site, OBJRT_NAME_IN(OBJRT_JOIN(v, _name_)))  \
                            : OBJRT_SELECTOR_IN(OBJRT_JOIN(v, _name_));                         \
        if (!objrt_is_literal && !__atomic_load_n(&objrt_site.send, __ATOMIC_ACQUIRE))          \
            objrt_prepareSend(&objrt_site, objrt_sel);                                          \
        struct objc_super objrt_super = {                                                       \
            objrt_self, form == OBJRT_SUPER ? objrt_superclassFor(OBJRT_JOIN(v, _class), objrt_self) : Nil}; \
        if (OBJRT_CHECKS_SENDS) {                                                               \
            const void *objrt_values[] = {OBJRT_EACH(OBJRT_ADDRESS, ~, __VA_ARGS__) 0};         \
            objrt_checkSend(&objrt_site, objrt_self, objrt_super.super_class, objrt_sel, objrt_values); \
        }                                                                                       \
        typedef __typeof__(_Generic(OBJRT_SAMPLE(type), bool: (char)0, default: OBJRT_SAMPLE(type))) objrt_raw; \
        typedef OBJRT_VALUE_TYPE(objrt_raw) objrt_returned;                                     \
        static objrt_returned objrt_zero;                                                       \
        enum { objrt_is_word = sizeof objrt_zero <= 8 && !OBJRT_IS_RECORD(objrt_zero) };        \
        __auto_type objrt_target = OBJRT_CHOOSE(form == OBJRT_SUPER, &objrt_super, objrt_self); \
        void *objrt_send = objrt_is_word && form != OBJRT_SUPER                                 \
                               ? (void *)objc_msgSend                                           \
                               : __atomic_load_n(&objrt_site.send, __ATOMIC_RELAXED);           \
        objrt_willSend(&objrt_site, objrt_self, objrt_sel);                                     \
        objrt_value objrt_result =                                                              \
            !objrt_is_word && !objrt_self                                                       \
                ? objrt_zero                                                                    \
                : ((objrt_returned(*)(__typeof__(objrt_target),                                 \
                                      SEL OBJRT_EACH(OBJRT_PARAMETER, ~, __VA_ARGS__) tail()))objrt_send)( \
                      objrt_target, objrt_sel OBJRT_EACH(OBJRT_PASS, ~, __VA_ARGS__));          \
        objrt_didSend(&objrt_site, objrt_self, objrt_sel, (const void *)&objrt_result);         \
        OBJRT_CHOOSE(OBJRT_SAME(type, void), (void)objrt_result, objrt_result);                 \
    OBJRT_END })

#define OBJRT_PROMOTE(v, n, x) OBJRT_PROMOTE_VALUE(n, OBJRT_JOIN(v, _##n))
#define OBJRT_PROMOTE_VALUE(n, x)                                                                  \
    typedef __typeof__(OBJRT_CHOOSE(OBJRT_IS_INTEGER(x) && sizeof x < 4, 0, x)) objrt_type_of_##n; \
    OBJRT_ASSERT(!OBJRT_IS_STRONG_OUT(x), OBJRT_STRONG_OUT);                                       \
    objrt_type_of_##n objrt_argument_##n = x;
#if __has_feature(objc_arc)
#define OBJRT_IS_STRONG_OUT(x) _Generic(x, __strong id *: 1, default: 0)
#else
#define OBJRT_IS_STRONG_OUT(x) 0
#endif
#define OBJRT_ADDRESS(c, n, x) (const void *)&objrt_argument_##n,
#define OBJRT_PARAMETER(c, n, x) , objrt_type_of_##n
#define OBJRT_PASS(c, n, x) , objrt_argument_##n

// Methods

#define OBJRT_ADD_TO(cls, name, function, ...)        \
    OBJRT_ADD_WITH(OBJRT_UNIQUE, cls, name, function, \
                   OBJRT_FIRST(__VA_ARGS__, ~), __VA_ARGS__)
#define OBJRT_ADD_WITH(v, cls, name, function, type, ...)                                  \
    __extension__({ OBJRT_BEGIN                                                            \
        OBJRT_EVALUATE_AS(Class, v, class, cls)                                            \
        OBJRT_EVALUATE_NAME(v, name)                                                       \
        OBJRT_EVALUATE(v, function_, function)                                             \
        OBJRT_ASSERT_COLONS(OBJRT_PLAIN, name, __VA_ARGS__);                               \
        OBJRT_EACH(OBJRT_NAME_TYPE, ~, __VA_ARGS__)                                        \
        OBJRT_SITE(OBJRT_PLAIN, type, __VA_ARGS__);                                        \
        OBJRT_ASSERT(OBJRT_TAKES(OBJRT_JOIN(v, _function_), id, type, __VA_ARGS__) ||      \
                         OBJRT_TAKES(OBJRT_JOIN(v, _function_), Class, type, __VA_ARGS__), \
                     OBJRT_WRONG_FUNCTION);                                                \
        objrt_addTypedMethod(&objrt_site, OBJRT_JOIN(v, _class),                           \
                             OBJRT_SELECTOR_IN(OBJRT_JOIN(v, _name_)), (void *)OBJRT_JOIN(v, _function_)); \
    OBJRT_END })
#define OBJRT_NAME_TYPE(c, n, type) typedef OBJRT_VALUE_TYPE(type) objrt_type_of_##n;
#define OBJRT_TAKES(function, self, type, ...) \
    OBJRT_SAME(__typeof__(function), __typeof__(type)(*)(self, SEL OBJRT_EACH(OBJRT_DECLARED, ~, __VA_ARGS__)))
#define OBJRT_DECLARED(c, n, type) , __typeof__(type)

// A handler's values

#define OBJRT_GET(...) OBJRT_GET_WITH(OBJRT_UNIQUE, __VA_ARGS__)
#define OBJRT_GET_WITH(v, info, index, type)                        \
    __extension__({ OBJRT_BEGIN                                     \
        const aspect_info_t *OBJRT_JOIN(v, _info) = (info);         \
        long OBJRT_JOIN(v, _index) = index;                         \
        OBJRT_SITE(OBJRT_PLAIN, type, ~);                           \
        _Alignas(objrt_value) char objrt_room[sizeof(objrt_value)]; \
        *(objrt_value const *)aspect_getTyped(&objrt_site, OBJRT_JOIN(v, _info), OBJRT_JOIN(v, _index), objrt_room); \
    OBJRT_END })

#ifdef __OBJC__
#define OBJRT_EVALUATE_VALUE(type, v, x) __typeof__(type) v = x;
#else
#define OBJRT_EVALUATE_VALUE(type, v, x)                      \
    __typeof__(type) v = x;                                   \
    typedef __typeof__(((void)0, x)) OBJRT_JOIN(v, _given);   \
    OBJRT_ASSERT(!OBJRT_SAME(type, id) || OBJRT_IS_id(*(OBJRT_JOIN(v, _given) *)0), "this must be of type id");
#endif

#define OBJRT_SET(...) OBJRT_SET_WITH(OBJRT_UNIQUE, __VA_ARGS__)
#define OBJRT_SET_WITH(v, info, index, type, ...)     \
    __extension__({ OBJRT_BEGIN                       \
        aspect_info_t *OBJRT_JOIN(v, _info) = (info); \
        long OBJRT_JOIN(v, _index) = index;           \
        OBJRT_EVALUATE_VALUE(type, v, (__VA_ARGS__))  \
        OBJRT_SITE(OBJRT_PLAIN, type, ~);             \
        aspect_setTyped(&objrt_site, OBJRT_JOIN(v, _info), OBJRT_JOIN(v, _index), (const void *)&v); \
    OBJRT_END })

// Structs

#define OBJRT_IN_SLOT(name) OBJRT_JOIN(objrt_##name##_, OBJRT_SLOT)

#define OBJRT_DECLARE_ENCODED(type, encoding) OBJRT_NEXT_SLOT OBJRT_DECLARE_ENCODED_IN(type, encoding)
#define OBJRT_DECLARE_ENCODED_IN(T, encoding) \
    typedef T OBJRT_IN_SLOT(type);            \
    static const objrt_record_t OBJRT_IN_SLOT(record) __attribute__((unused)) = {encoding, 0, 0}

#define OBJRT_DECLARE(...) OBJRT_NEXT_SLOT OBJRT_DECLARE_IN(__VA_ARGS__)
#define OBJRT_DECLARE_IN(keyword, opener, T, ...)                                 \
    typedef T OBJRT_IN_SLOT(type);                                                \
    OBJRT_TWIN(keyword, OBJRT_IN_SLOT(twin), T, __VA_ARGS__);                     \
    OBJRT_EACH(OBJRT_FIND_ELEMENT, T, ~, __VA_ARGS__)                             \
    OBJRT_ASSERT_ALL_##keyword(T, __VA_ARGS__)                                    \
    static const objrt_record_t OBJRT_IN_SLOT(record);                            \
    __extension__ static const objrt_field_t OBJRT_IN_SLOT(fields)[] = {          \
        OBJRT_EACH(OBJRT_DESCRIBE_FIELD, T, ~, __VA_ARGS__)};                     \
    static const objrt_record_t OBJRT_IN_SLOT(record) __attribute__((unused)) = { \
        opener #T, OBJRT_IN_SLOT(fields), OBJRT_COUNT(~, __VA_ARGS__)}

// The type of a field, without up to three dimensions.
#define OBJRT_ELEMENT(n, depth) OBJRT_JOIN(OBJRT_IN_SLOT(element), _##n##_##depth)
#define OBJRT_FIND_ELEMENT(T, n, field)                             \
    typedef __typeof__(OBJRT_MEMBER(T, field)) OBJRT_ELEMENT(n, 0); \
    typedef OBJRT_INSIDE(OBJRT_ELEMENT(n, 0)) OBJRT_ELEMENT(n, 1);  \
    typedef OBJRT_INSIDE(OBJRT_ELEMENT(n, 1)) OBJRT_ELEMENT(n, 2);  \
    typedef OBJRT_INSIDE(OBJRT_ELEMENT(n, 2)) OBJRT_ELEMENT(n, 3);  \
    OBJRT_ASSERT(!OBJRT_IS_ARRAY(OBJRT_ELEMENT(n, 3)), "an array may have three dimensions");
#define OBJRT_IS_ARRAY(type) (!OBJRT_SAME(type, __typeof__(((void)0, *(type *)0))))
#define OBJRT_INSIDE(type) __typeof__(*OBJRT_CHOOSE(OBJRT_IS_ARRAY(type), *(type *)0, (type *)0))
#define OBJRT_DESCRIBE_FIELD(T, n, field) \
    {OBJRT_DESCRIBE(OBJRT_ELEMENT(n, 3)), sizeof(OBJRT_ELEMENT(n, 0)), OBJRT_IS_ARRAY(OBJRT_ELEMENT(n, 0))},

// A field that was left out may lie where the twin has padding. So an array of the struct is given
// a value for each listed field and one more, which must begin a second element.
#define OBJRT_ASSERT_ALL_union(T, ...)
#define OBJRT_ASSERT_ALL_struct(T, ...)                                                   \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"") \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                    \
    OBJRT_ASSERT_COUNT(T, __VA_ARGS__)                                                    \
    _Pragma("GCC diagnostic pop")
#ifdef __clang__
#define OBJRT_ASSERT_COUNT(T, ...)                                                               \
    _Pragma("clang diagnostic ignored \"-Wbraced-scalar-init\"")                                 \
    OBJRT_ASSERT(sizeof((T[]){[0].OBJRT_FIRST(__VA_ARGS__, ~) =                                  \
                              OBJRT_EACH(OBJRT_BRACES, ~, ~, __VA_ARGS__){0}}) == 2 * sizeof(T), \
                 OBJRT_WRONG_FIELDS);
#define OBJRT_BRACES(c, n, field) {0},
#else
// GCC always warns of braces round a scalar, and an array has no value without them. So it counts
// only the fields of a struct that has no array, and otherwise those of a stand-in.
#define OBJRT_ASSERT_COUNT(T, ...)                                                               \
    enum { OBJRT_IN_SLOT(arrays) = 0 OBJRT_EACH(OBJRT_COUNT_ARRAY, ~, ~, __VA_ARGS__) };         \
    static __inline__ void OBJRT_IN_SLOT(count)(T *objrt_all) {                                  \
        struct objrt_stand_in { int fields[OBJRT_COUNT(~, __VA_ARGS__)]; } objrt_other;          \
        __typeof__(OBJRT_CHOOSE(OBJRT_IN_SLOT(arrays), objrt_other, *objrt_all)) objrt_two[] = { \
            OBJRT_EACH(OBJRT_FIELD_VALUE, ~, ~, __VA_ARGS__) 0};                                 \
        OBJRT_ASSERT(sizeof objrt_two == 2 * sizeof *objrt_two, OBJRT_WRONG_FIELDS);             \
    }
#define OBJRT_COUNT_ARRAY(c, n, field) +OBJRT_IS_ARRAY(OBJRT_ELEMENT(n, 0))
#define OBJRT_FIELD_VALUE(c, n, field) OBJRT_CHOOSE(OBJRT_IN_SLOT(arrays), 0, objrt_all->field),
#endif

#endif
