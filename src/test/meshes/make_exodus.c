// Writes the meshes exodus/*-sides.e with the Exodus II library: one cell each, in block 7.
// Each side is a set, named by the plane in which the library says that its nodes lie.
#include <exodusII.h>
#include <stdio.h>
#include <string.h>

static void Write(const char *name, int mode, const char *type, int dim, int sides, const char *corners) {
  int count = strlen(corners) / 4 + 1, word = 8, stored = 8, nodes[8];
  double at[8][3], x[8], y[8], z[8];
  for (int n = 0; n < count; n++) {
    for (int a = 0; a < 3; a++) at[n][a] = corners[4 * n + a] - '0';
    x[n] = at[n][0] + 0.25 * at[n][1], y[n] = at[n][1] + 0.125 * at[n][2], z[n] = at[n][2];
    nodes[n] = n + 1;
  }
  int file = ex_create(name, EX_CLOBBER | mode, &word, &stored);
  ex_put_init(file, "one cell", dim, count, 1, 1, 0, sides);
  ex_put_coord(file, x, y, z);
  ex_put_block(file, EX_ELEM_BLOCK, 7, type, 1, count, 0, 0, 0);
  ex_put_name(file, EX_ELEM_BLOCK, 7, "gas");
  ex_put_conn(file, EX_ELEM_BLOCK, 7, nodes, NULL, NULL);
  for (int side = 1, element = 1; side <= sides; side++) {
    int size, list[9];
    char plane[8] = "slant";
    ex_put_set_param(file, EX_SIDE_SET, 10 + side, 1, 0);
    ex_put_set(file, EX_SIDE_SET, 10 + side, &element, &side);
    ex_get_side_set_node_list(file, 10 + side, &size, list);
    for (int a = 0; a < dim; a++) {
      double sum = 0;
      for (int k = 0; k < size; k++) sum += at[list[k] - 1][a];
      if (sum == 0 || sum == size) sprintf(plane, "%c%d", "xyz"[a], sum > 0);
    }
    ex_put_name(file, EX_SIDE_SET, 10 + side, plane);
  }
  ex_close(file);
}

int main() {
  Write("exodus/tri-1-sides.e", EX_NORMAL_MODEL, "TRI3", 2, 3, "000 100 010");
  Write("exodus/quad-1-sides.e", EX_LARGE_MODEL, "QUAD4", 2, 4, "000 100 110 010");
  Write("exodus/tet-1-sides.e", EX_NETCDF4, "TETRA4", 3, 4, "000 100 010 001");
  Write("exodus/hex-1-prism-sides.e", EX_LARGE_MODEL, "WEDGE6", 3, 5, "000 100 010 001 101 011");
  Write("exodus/hex-1-sides.e", EX_NETCDF4 | EX_NOCLASSIC, "HEX8", 3, 6, "000 100 110 010 001 101 111 011");
}
