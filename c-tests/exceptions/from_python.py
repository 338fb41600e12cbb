"""Python cannot catch an exception from the runtime. The suite checks that the reason is shown."""

import ctypes
import sys

objrt = ctypes.CDLL(sys.argv[1])
objrt.objc_getClass.restype = objrt.sel_registerName.restype = ctypes.c_void_p
pointer = ctypes.c_void_p
send = ctypes.CFUNCTYPE(pointer, pointer, pointer)(("objc_msgSend", objrt))

instance = send(objrt.objc_getClass(b"NSObject"), objrt.sel_registerName(b"new"))
send(instance, objrt.sel_registerName(b"fly"))
