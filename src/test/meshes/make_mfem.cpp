// Writes the meshes under mfem/. Zones are turned at random, so faces meet in many orientations.
#include <fstream>
#include <random>
#include "mfem.hpp"
using namespace mfem;

static Mesh Turned(const Mesh &grid) {
  const int dim = grid.Dimension();
  std::mt19937 random(1);
  Mesh mesh(dim, grid.GetNV(), grid.GetNE());
  for (int i = 0; i < grid.GetNV(); i++) {
    double x[3] = {};
    std::copy_n(grid.GetVertex(i), dim, x);
    mesh.AddVertex(x[0] + 0.25 * x[1], x[1] + 0.125 * x[2], x[2]);
  }
  for (int i = 0; i < grid.GetNE(); i++) {
    Element *zone = grid.GetElement(i)->Duplicate(&mesh);
    int *v = zone->GetVertices(), n = zone->GetNVertices();
    for (int turn = 0; turn < 9; turn++) {
      const int hex[2][8] = {{1, 2, 3, 0, 5, 6, 7, 4}, {3, 2, 6, 7, 0, 1, 5, 4}};
      std::vector<int> old(v, v + n);
      int way = random() % 2;
      if (n == 8) { for (int k = 0; k < n; k++) { v[k] = old[hex[way][k]]; } }
      if (dim == 3 && n == 4) { std::rotate(v + way, v + way + 1, v + way + 3); }
      if (dim == 2) { std::rotate(v, v + way, v + n); }
    }
    mesh.AddElement(zone);
  }
  mesh.FinalizeTopology();
  return mesh;
}

static void Write(const std::string &shape, const Mesh &grid) {
  const int dim = grid.Dimension();
  QuadraticFECollection quadratic;
  CubicFECollection cubic;
  H1_FECollection lobatto(dim == 3 && shape == "hex" ? 4 : 5, dim), even(4, dim, BasisType::ClosedUniform);
  std::pair<std::string, FiniteElementCollection *> spaces[] = {
      {"quadratic", &quadratic}, {"cubic", &cubic}, {"lobatto", &lobatto}, {"even", &even}};
  int ordering = 0;
  for (auto &[name, collection] : spaces) {
    Mesh mesh = Turned(grid);
    FiniteElementSpace space(&mesh, collection, dim, ordering++ % 2);
    mesh.SetNodalFESpace(&space);
    std::ofstream out("mfem/" + shape + "-" + std::to_string(collection->GetOrder()) + "-" + name + ".mesh");
    out.precision(13);
    mesh.Print(out);
  }
}

int main() {
  Write("segment", Mesh::MakeCartesian1D(3));
  Write("tri", Mesh::MakeCartesian2D(2, 2, Element::TRIANGLE));
  Write("quad", Mesh::MakeCartesian2D(2, 2, Element::QUADRILATERAL));
  Write("tet", Mesh::MakeCartesian3D(1, 1, 1, Element::TETRAHEDRON));
  Write("hex", Mesh::MakeCartesian3D(2, 2, 1, Element::HEXAHEDRON));
}
