// A room with a slanted wall, two round pillars and a bubble of heavy gas, for obstacles.toml.
// Make it with: gmsh -2 obstacles.geo
SetFactory("OpenCASCADE");
Point(1) = {0, 0, 0};
Point(2) = {2, 0, 0};
Point(3) = {1.6, 1.2, 0};
Point(4) = {0, 1.2, 0};
Line(1) = {1, 2};
Line(2) = {2, 3};
Line(3) = {3, 4};
Line(4) = {4, 1};
Circle(5) = {1.05, 0.3, 0, 0.15};
Circle(6) = {0.45, 0.92, 0, 0.13};
Circle(7) = {1.05, 0.82, 0, 0.16};
Curve Loop(1) = {1:4};
Curve Loop(2) = {5};
Curve Loop(3) = {6};
Curve Loop(4) = {7};
Plane Surface(1) = {1:4};
Curve Loop(20) = {7};
Plane Surface(2) = {20};

// The case file refers to these names.
Physical Curve("walls") = {1:4};
Physical Curve("pillars") = {5, 6};
Physical Surface("room") = {1};
Physical Surface("bubble") = {2};

Mesh.MeshSizeMax = 0.11;
Mesh.RecombineAll = 1;
Mesh.RecombinationAlgorithm = 3; // Quadrilaterals only: they run on the fastest kernels.
Mesh.ElementOrder = 2; // The zones follow the circles.
