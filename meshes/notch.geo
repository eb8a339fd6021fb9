// A box with a quarter disc cut from its far corner: curved quadrilaterals of order 2.
// The arc follows no axis, so it is a free boundary. Make it with: gmsh -2 notch.geo
size = 0.16;
Point(1) = {0, 0, 0, size};
Point(2) = {1, 0, 0, size};
Point(3) = {1, 0.6, 0, size};
Point(4) = {1, 1, 0, size};
Point(5) = {0.6, 1, 0, size};
Point(6) = {0, 1, 0, size};
Line(1) = {1, 2};
Line(2) = {2, 3};
Circle(3) = {3, 4, 5};
Line(4) = {5, 6};
Line(5) = {6, 1};
Curve Loop(1) = {1:5};
Plane Surface(1) = {1};
Recombine Surface{1};

Physical Curve("x walls", 1) = {2, 5};
Physical Curve("y walls", 2) = {1, 4};
Physical Curve("arc", 4) = {3};
Physical Surface("gas", 1) = {1};
Mesh.RecombinationAlgorithm = 3; // Quadrilaterals only.
Mesh.ElementOrder = 2;
