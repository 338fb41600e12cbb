// Draws objrt's share of the best peer's figure for each row, as SVG.
#include "peer.h"

enum { LEFT = 190, FULL = 400, TOP = 58, PITCH = 22, WIDTH = 720 };

void write_chart(const char *path, const double *shares) {
    int height = TOP + 12;
    for (size_t i = 0; i < ROW_COUNT; i++) height += shares[i] > 0 ? PITCH : 0;
    FILE *svg = fopen(path, "w");
    VERIFY(svg);
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='13'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='12' y='22' font-size='15' font-weight='bold'>"
            "objrt as a share of the best other runtime (shorter is better)</text>\n"
            "<text x='%d' y='%d' text-anchor='middle' fill='#555'>best peer</text>\n",
            WIDTH, height, LEFT + FULL, TOP - 10);
    int y = TOP;
    for (size_t i = 0; i < ROW_COUNT; i++) {
        if (shares[i] == 0) continue;
        double length = FULL * (shares[i] < 1.2 ? shares[i] : 1.2) + 1;
        fprintf(svg,
                "<text x='%d' y='%d' text-anchor='end'>%s</text>"
                "<rect x='%d' y='%d' width='%.0f' height='16' fill='%s'/>"
                "<text x='%.0f' y='%d'>%.2g</text>\n",
                LEFT - 8, y + 13, ROWS[i].name, LEFT, y, length, shares[i] < 1 ? "#2b6cb0" : "#c05621",
                LEFT + length + 5, y + 13, shares[i]);
        y += PITCH;
    }
    fprintf(svg, "<path d='M%d %dV%d' stroke='#999' stroke-dasharray='4'/>\n</svg>\n", LEFT + FULL,
            TOP - 6, y);
    VERIFY(fclose(svg) == 0);
}
