// The search of SurfaceKernel, with a thread for each query. CpuSurfaceKernel is its twin.

struct Surface {
  const double *vertices, *facets, *drifts;
  const int *ringStarts, *rings, *corners, *queries;
  const double *position, *velocity;
  double* result;
  Index count, dimension, stride, resultStride;
  double time, lead;
};

struct Found {
  int facet;
  double inside, second, third;
};

DEVICE double squaredDistance(const Surface& a, const double* x, int vertex) {
  double sum = 0;
  FOR(c, 3) sum += (x[c] - a.vertices[VERTEX * vertex + c]) * (x[c] - a.vertices[VERTEX * vertex + c]);
  return sum;
}

// Keeps the facet whose least barycentric coordinate is largest.
DEVICE void tryRing(const Surface& a, const double* x, int centre, Found& best) {
  for (int k = a.ringStarts[centre]; k < a.ringStarts[centre + 1]; k++) {
    const int own = a.rings[k];
    double u = 0, v = 0;
    FOR(c, 3) {
      const double offset = x[c] - a.vertices[VERTEX * a.corners[3 * own] + c];
      u += offset * a.facets[FACET * own + c];
      v += offset * a.facets[FACET * own + 3 + c];
    }
    const double least = fmin(fmin(u, 1 - u - v), a.dimension == 3 ? v : u);
    if (least > best.inside) best = {own, least, u, v};
  }
}

extern "C" __global__ void surfaceNormals(const Surface a) {
  EACH(query, a.count) {
    int vertex = a.queries[3 * query + 1];
    for (int ahead = 0; ahead < (a.lead > 0 ? 2 : 1); ahead++) {
      double x[3] = {};
      FOR(c, 3) if (c < a.dimension) {
        const Index at = a.queries[3 * query] + c * a.stride;
        x[c] = a.position[at] + ahead * a.lead * a.velocity[at] - (a.time + ahead * a.lead) * a.drifts[3 * query + c];
      }
      double nearest = squaredDistance(a, x, vertex);
      for (int from = -1; from != vertex;) {
        from = vertex;
        for (int k = a.ringStarts[from]; k < a.ringStarts[from + 1]; k++) FOR(corner, 3) {
          const int other = a.corners[3 * a.rings[k] + corner];
          const double distance = squaredDistance(a, x, other);
          if (distance < nearest) nearest = distance, vertex = other;
        }
      }
      Found best = {a.rings[a.ringStarts[vertex]], -1e308, 0, 0};
      tryRing(a, x, vertex, best);
      for (int first = best.facet, corner = 0; corner < a.dimension && best.inside < -OUTSIDE; corner++) tryRing(a, x, a.corners[3 * first + corner], best);
      const double weights[3] = {1 - best.second - best.third, best.second, best.third};
      FOR(c, 3) if (c < a.dimension) {
        double sum = 0;
        FOR(corner, 3) sum += fmax(weights[corner], 0.) * a.vertices[VERTEX * a.corners[3 * best.facet + corner] + 3 + c];
        a.result[a.queries[3 * query + 2] + (ahead * a.dimension + c) * a.resultStride] = sum;
      }
    }
  }
}
