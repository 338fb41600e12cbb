// peers CHART.svg LIBRARY...: times the same work on each runtime, the first of which is objrt.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

#include "peer.h"

struct peer peer;

struct job {
    const char *library;
    const struct row *row;
};

static void run_job(const void *what, double *figure) {
    const struct job *job = what;
    void *library = dlopen(job->library, RTLD_NOW | RTLD_GLOBAL);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        _exit(1);
    }
#define FIND(name) peer.name = dlsym(library, #name);
    PEER_FUNCTIONS(FIND)
    peer.send = dlsym(library, "objc_msgSend");
    peer.look_up = dlsym(library, "objc_msg_lookup");
    peer.root = peer.objc_getClass("NSObject");
    if (!peer.root) peer.objc_registerClassPair(peer.root = peer.objc_allocateClassPair(Nil, "Root", 0));
    *figure = job->row->measure();
}

// Prints one row, and returns objrt's share of the best peer's figure, or zero.
static double compare(const struct row *row, const double *figures, int count) {
    double best_peer = 0;
    printf("%-24s", row->name);
    for (int i = 0; i < count; i++) {
        if (figures[i] == 0) printf(" %15s", "-");
        else printf(" %15.1f", figures[i]);
        if (i > 0 && figures[i] > 0 && (best_peer == 0 || figures[i] < best_peer)) best_peer = figures[i];
    }
    double share = best_peer > 0 ? figures[0] / best_peer : 0;
    if (share > 0) printf(" %8.3f %6.2f%s", share, row->goal, share > row->goal ? "  missed" : "");
    putchar('\n');
    return share;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: peers CHART.svg LIBRARY...\n", stderr);
        return 2;
    }
    int count = argc - 2;
    double figures[ROW_COUNT][count];
    memset(figures, 0, sizeof figures);
    // Noise lasts for seconds, so each row's rounds are spread over the whole run.
    for (int round = 0; round < rounds(); round++) {
        progress("peers", round);
        for (size_t row = 0; row < ROW_COUNT; row++)
            for (int i = 0; i < count; i++)
                measure_in_child(run_job, &(struct job){argv[2 + i], &ROWS[row]}, &figures[row][i], 1);
    }
    printf("%-24s", "ns, or bytes");
    for (int i = 2; i < argc; i++) printf(" %15.15s", basename(argv[i]));
    printf(" %8s %6s\n", "share", "goal");
    double shares[ROW_COUNT];
    for (size_t i = 0; i < ROW_COUNT; i++) shares[i] = compare(&ROWS[i], figures[i], count);
    write_chart(argv[1], shares);
    return 0;
}
