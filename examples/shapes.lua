-- Defines a class in Lua, sends it a struct, hooks it, and survives an unknown selector.
-- Run it as: luajit shapes.lua [path/to/libobjrt.so]
local ffi = require("ffi")
local objrt = ffi.load(arg[1] or "libobjrt.so.0")

ffi.cdef([[
typedef void *id, *Class, *SEL;
typedef struct { double width, height; } Size;
typedef void (*Handler)(void *, void *);
SEL sel_registerName(const char *);
Class objc_getClass(const char *);
Class objc_allocateClassPair(Class, const char *, size_t);
void objc_registerClassPair(Class);
bool class_addMethod(Class, SEL, void *, const char *);
void objc_msgSend(void);
void objc_release(id);
id objrt_try(void *, void *);
id objrt_signatureWithTypes(const char *);
id objrt_invocationCreate(id);
bool objrt_invocationSetTarget(id, id);
bool objrt_invocationSetSelector(id, SEL);
bool objrt_invocationInvoke(id);
void *objrt_implementationWithHandler(const char *, Handler, void *);
bool objrt_invocationGetArgument(id, unsigned, void *);
bool objrt_invocationSetReturnValue(id, const void *);
uint64_t aspect_hookClass(Class, SEL, unsigned, Handler, void *, void *, void *);
bool aspect_remove(uint64_t, void *);
void aspect_getReturnValue(void *, void *);
void aspect_setReturnValue(void *, const void *);
]])
local AspectPositionAfter = 0
local sel = objrt.sel_registerName

local function send(method_type, receiver, selector, ...)
    return (ffi.cast(method_type, objrt.objc_msgSend)(receiver, sel(selector), ...))
end
jit.off(send) -- Compiled code may not call a C function that calls back into Lua.
local Plain, Text = ffi.typeof("id (*)(id, SEL)"), ffi.typeof("const char *(*)(id, SEL)")

-- An exception must not pass through Lua's frames, so the body that objrt_try runs is a C function.
local function send_checked(receiver, selector)
    local invocation = objrt.objrt_invocationCreate(objrt.objrt_signatureWithTypes("v@:"))
    objrt.objrt_invocationSetTarget(invocation, receiver)
    objrt.objrt_invocationSetSelector(invocation, sel(selector))
    local thrown = objrt.objrt_try(objrt.objrt_invocationInvoke, invocation)
    objrt.objc_release(invocation)
    if thrown == nil then return end
    local reason = ffi.string(send(Text, send(Plain, thrown, "reason"), "UTF8String"))
    objrt.objc_release(thrown)
    error(reason, 0)
end
jit.off(send_checked)

-- A LuaJIT callback cannot take a struct, so this method gets its call as an invocation.
local area_of = ffi.cast("Handler", function(invocation)
    local size = ffi.new("Size")
    objrt.objrt_invocationGetArgument(invocation, 2, size)
    objrt.objrt_invocationSetReturnValue(invocation, ffi.new("double[1]", size.width * size.height))
end)

local class = objrt.objc_allocateClassPair(objrt.objc_getClass("NSObject"), "Surveyor", 0)
local types = "d@:{Size=dd}"
objrt.class_addMethod(class, sel("areaOf:"), objrt.objrt_implementationWithHandler(types, area_of, nil), types)
objrt.objc_registerClassPair(class)

local AreaOf = ffi.typeof("double (*)(id, SEL, Size)")
local surveyor, size = send(Plain, class, "new"), ffi.new("Size", 3, 4)
print("area: " .. send(AreaOf, surveyor, "areaOf:", size))

local doubler = ffi.cast("Handler", function(info)
    local result = ffi.new("double[1]")
    objrt.aspect_getReturnValue(info, result)
    result[0] = 2 * result[0]
    objrt.aspect_setReturnValue(info, result)
end)
local area = sel("areaOf:")
local token = objrt.aspect_hookClass(class, area, AspectPositionAfter, doubler, nil, nil, nil)
print("hooked: " .. send(AreaOf, surveyor, "areaOf:", size))
objrt.aspect_remove(token, nil)
doubler:free()
print("unhooked: " .. send(AreaOf, surveyor, "areaOf:", size))

local ok, reason = pcall(send_checked, surveyor, "fly")
if not ok then print("error: " .. reason) end
objrt.objc_release(surveyor)
