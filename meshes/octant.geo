// An eighth of a ball, in curved tetrahedra of order 2. The flat sides become walls by their normals.
// Make it with: gmsh -3 octant.geo
SetFactory("OpenCASCADE");
Sphere(1) = {0, 0, 0, 1, 0, Pi / 2, Pi / 2};
Mesh.MeshSizeMin = 0.35;
Mesh.MeshSizeMax = 0.35;
Mesh.ElementOrder = 2;
