// A quarter of a cylinder, in curved hexahedra of order 2, with walls on its flat sides.
// Make it with: gmsh -3 cylinder.geo
Point(1) = {0, 0, 0};
Point(2) = {0.5, 0, 0};
Point(3) = {0.45, 0.45, 0};
Point(4) = {0, 0.5, 0};
Point(5) = {1, 0, 0};
Point(6) = {Sqrt(0.5), Sqrt(0.5), 0};
Point(7) = {0, 1, 0};
Line(1) = {1, 2};
Line(2) = {2, 3};
Line(3) = {3, 4};
Line(4) = {4, 1};
Line(5) = {2, 5};
Line(6) = {3, 6};
Line(7) = {4, 7};
Circle(8) = {5, 1, 6};
Circle(9) = {6, 1, 7};
Curve Loop(1) = {1, 2, 3, 4};
Curve Loop(2) = {5, 8, -6, -2};
Curve Loop(3) = {6, 9, -7, -3};
For k In {1:3}
  Plane Surface(k) = {k};
EndFor
Transfinite Curve{:} = 3;
Transfinite Surface{:};
Recombine Surface{:};
Extrude {0, 0, 1} { Surface{1:3}; Layers{3}; Recombine; }

e = 1e-6;
Physical Surface("x wall", 1) = Surface In BoundingBox{-e, -2, -2, e, 2, 2};
Physical Surface("y wall", 2) = Surface In BoundingBox{-2, -e, -2, 2, e, 2};
Physical Surface("z walls", 3) = Surface In BoundingBox{-2, -2, -e, 2, 2, e};
Physical Surface("z walls", 3) += Surface In BoundingBox{-2, -2, 1 - e, 2, 2, 1 + e};
Physical Volume("core", 1) = {1};
Physical Volume("shell", 2) = {2, 3};
Mesh.ElementOrder = 2;
