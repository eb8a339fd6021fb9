/* A profiler to preload: it counts calls through PMPI, and prints the counts at MPI_Finalize.
   Like most, it is not linked to MPI. Every argument fits in a word under each ABI. */
#include <stdio.h>
#include <unistd.h>

typedef long w;
static long sums, exchanges, all_to_alls;
int PMPI_Allreduce(w, w, w, w, w, w), PMPI_Startall(w, w), PMPI_Alltoall(w, w, w, w, w, w, w), PMPI_Finalize(void);

int MPI_Allreduce(w a, w b, w c, w d, w e, w f) { return sums++, PMPI_Allreduce(a, b, c, d, e, f); }
int MPI_Startall(w a, w b) { return exchanges++, PMPI_Startall(a, b); }
int MPI_Alltoall(w a, w b, w c, w d, w e, w f, w g) { return all_to_alls++, PMPI_Alltoall(a, b, c, d, e, f, g); }

int MPI_Finalize(void) {
  char host[256];
  gethostname(host, sizeof host);
  fprintf(stderr, "counted %s %ld %ld %ld\n", host, sums, exchanges, all_to_alls);
  return PMPI_Finalize();
}
