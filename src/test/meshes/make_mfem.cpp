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

// Nodes by zone, in each of three bases.
static void WriteByZone(const std::string &name, const Mesh &grid, int order) {
  std::pair<std::string, int> bases[] = {
      {"legendre", BasisType::GaussLegendre}, {"lobatto", BasisType::GaussLobatto}, {"even", BasisType::ClosedUniform}};
  for (auto &[basis, type] : bases) {
    Mesh mesh = Turned(grid);
    L2_FECollection collection(order, mesh.Dimension(), type);
    FiniteElementSpace space(&mesh, &collection, mesh.Dimension(), type % 2);
    mesh.SetNodalFESpace(&space);
    std::ofstream out("mfem/" + name + "-zonal-" + basis + ".mesh");
    out.precision(13);
    mesh.Print(out);
  }
}

static void WriteCurved(const std::string &name, const Mesh &grid, int order) {
  Mesh mesh = Turned(grid);
  mesh.SetCurvature(order);
  std::ofstream out("mfem/" + name + ".mesh");
  out.precision(13);
  mesh.Print(out);
}

// A box beside two triangles or prisms.
static Mesh Mixed(int dim) {
  Mesh mesh(dim, 0, 0);
  for (int i = 0; i < 6 * (dim - 1); i++) { mesh.AddVertex(0.5 * (i % 3), i / 3 % 2, i / 6); }
  if (dim == 2) {
    mesh.AddTriangle(1, 2, 5), mesh.AddQuad(0, 1, 4, 3), mesh.AddTriangle(1, 5, 4);
  } else {
    mesh.AddWedge(1, 2, 5, 7, 8, 11), mesh.AddHex(0, 1, 4, 3, 6, 7, 10, 9), mesh.AddWedge(4, 1, 5, 10, 7, 11);
  }
  mesh.FinalizeTopology();
  return mesh;
}

int main() {
  WriteCurved("quad-4-mixed", Mixed(2), 4);
  WriteCurved("hex-4-mixed", Mixed(3), 4);
  WriteCurved("hex-3-prisms", Mesh::MakeCartesian3D(1, 1, 2, Element::WEDGE), 3);
  WriteByZone("quad-3-mixed", Mixed(2), 3);
  WriteByZone("hex-3-mixed", Mixed(3), 3);
  WriteByZone("tet-3", Mesh::MakeCartesian3D(1, 1, 1, Element::TETRAHEDRON), 3);
  Write("segment", Mesh::MakeCartesian1D(3));
  Write("tri", Mesh::MakeCartesian2D(2, 2, Element::TRIANGLE));
  Write("quad", Mesh::MakeCartesian2D(2, 2, Element::QUADRILATERAL));
  Write("tet", Mesh::MakeCartesian3D(1, 1, 1, Element::TETRAHEDRON));
  Write("hex", Mesh::MakeCartesian3D(2, 2, 1, Element::HEXAHEDRON));
}
