// Another blocks runtime, none of whose functions may run.
#include <stdlib.h>

void *_NSConcreteStackBlock[1];
void _Block_copy(void) { abort(); }
void _Block_release(void) { abort(); }
void _Block_object_assign(void) { abort(); }
void _Block_object_dispose(void) { abort(); }
