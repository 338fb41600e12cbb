// libdispatch's header of this name, with sources that watch a file, which it lacks on Linux.
// Three of its functions have ours in front of them for that.

#ifndef OBJRT_DISPATCH_SOURCE_H
#define OBJRT_DISPATCH_SOURCE_H

#define dispatch_source_create objrt_dispatch_source_create
#define dispatch_source_get_handle objrt_dispatch_source_get_handle
#define dispatch_source_get_mask objrt_dispatch_source_get_mask

#include_next <dispatch/source.h>

// It reports every event but DISPATCH_VNODE_FUNLOCK.
#undef DISPATCH_SOURCE_TYPE_VNODE
#define DISPATCH_SOURCE_TYPE_VNODE objrt_dispatch_source_type_vnode

#ifdef __cplusplus
extern "C" const dispatch_source_type_t objrt_dispatch_source_type_vnode;
#else
extern const dispatch_source_type_t objrt_dispatch_source_type_vnode;
#endif

// How Darwin opens a file only to watch it.
#ifndef O_EVTONLY
#define O_EVTONLY O_RDONLY
#endif

#endif
