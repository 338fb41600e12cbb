/* Darwin's other name for <pthread.h>. */

#include <pthread.h>
