// The unit disc in curved quadrilaterals of order 2. Make it with: gmsh -2 disc.geo
SetFactory("OpenCASCADE");
Disk(1) = {0, 0, 0, 1};
Physical Curve("rim") = {1};
Physical Surface("gas") = {1};
Mesh.MeshSizeMax = 0.35;
Mesh.RecombineAll = 1;
Mesh.RecombinationAlgorithm = 3; // Quadrilaterals only.
Mesh.ElementOrder = 2;
