// Times the same work on each runtime, the first of which is objrt.
//
//   peers CHART.svg LIBRARY...       the rows, each in a process of its own
//   peers --functions LIBRARY...     single functions
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

#include "peer.h"

struct peer peer;

bool is_wanted(const char *name) { return strstr(name, getenv("ONLY") ?: ""); }

static void open_peer(const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        _exit(1);
    }
#define FIND(name) peer.name = dlsym(library, #name);
    PEER_FUNCTIONS(FIND)
    peer.send = dlsym(library, "objc_msgSend");
    peer.stack_block_class = dlsym(library, "_NSConcreteStackBlock");
    peer.root = peer.objc_getClass("NSObject");
    if (peer.root) return;
    peer.root = peer.objc_allocateClassPair(Nil, "Root", 0);
    // GCC's runtime leaves no room for the class pointer unless it is declared.
    if (peer.class_getInstanceSize(peer.root) == 0) peer.class_addIvar(peer.root, "isa", sizeof(Class), 3, "#");
    peer.objc_registerClassPair(peer.root);
}

static void print_heading(char **libraries, int count) {
    printf("%-42s", "ns, or bytes");
    for (int i = 0; i < count; i++) printf(" %15.15s", basename(libraries[i]));
    printf(" %8s %6s\n", "share", "goal");
}

// Prints one row, and returns objrt's share of the best peer's figure, or zero.
static double compare(const char *name, double goal, const double *figures, int count) {
    if (!is_wanted(name)) return 0;
    double best_peer = 0;
    printf("%-42s", name);
    for (int i = 0; i < count; i++) {
        if (figures[i] == 0) printf(" %15s", "-");
        else printf(" %15.1f", figures[i]);
        if (i > 0 && figures[i] > 0 && (best_peer == 0 || figures[i] < best_peer)) best_peer = figures[i];
    }
    double share = best_peer > 0 ? figures[0] / best_peer : 0;
    if (share > 0) printf(" %8.3f %6.2f%s", share, goal, share > goal ? "  missed" : "");
    putchar('\n');
    return share;
}

struct job {
    const char *library;
    const struct row *row;
};

static void run_row(const void *what, double *figure) {
    const struct job *job = what;
    open_peer(job->library);
    *figure = job->row->measure();
}

static void compare_rows(const char *chart, char **libraries, int count) {
    double figures[ROW_COUNT][count], shares[ROW_COUNT];
    memset(figures, 0, sizeof figures);
    // Noise lasts for seconds, so each row's rounds are spread over the whole run.
    for (int round = 0; round < rounds(); round++) {
        progress("peers", round);
        for (size_t row = 0; row < ROW_COUNT; row++)
            for (int i = 0; i < count && is_wanted(ROWS[row].name); i++)
                measure_in_child(run_row, &(struct job){libraries[i], &ROWS[row]}, &figures[row][i], 1);
    }
    print_heading(libraries, count);
    for (size_t i = 0; i < ROW_COUNT; i++) shares[i] = compare(ROWS[i].name, ROWS[i].goal, figures[i], count);
    write_chart(chart, shares);
}

// Shared with the children, which fill it with the addresses of literals.
static const char **function_names;

static void run_functions(const void *library, double *figures) {
    open_peer(library);
    time_functions(function_names, figures);
}

static void compare_functions(char **libraries, int count) {
    double figures[count][MOST_FUNCTIONS], row[count];
    memset(figures, 0, sizeof figures);
    function_names = mmap(NULL, sizeof(char *[MOST_FUNCTIONS]), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    VERIFY(function_names != MAP_FAILED);
    for (int round = 0; round < rounds(); round++) {
        progress("functions", round);
        for (int i = 0; i < count; i++) measure_in_child(run_functions, libraries[i], figures[i], MOST_FUNCTIONS);
    }
    print_heading(libraries, count);
    for (int function = 0; function_names[function]; function++) {
        for (int i = 0; i < count; i++) row[i] = figures[i][function];
        compare(function_names[function], 1, row, count);
    }
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: [ROUNDS=n] [ONLY=text] peers CHART.svg|--functions LIBRARY...\n", stderr);
        return 2;
    }
    if (strcmp(argv[1], "--functions") == 0) compare_functions(argv + 2, argc - 2);
    else compare_rows(argv[1], argv + 2, argc - 2);
    return 0;
}
