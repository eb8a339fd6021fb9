// The unit disc in curved quadrilaterals of order 2: a square, and four blocks around it.
// Make it with: gmsh -2 disc.geo
Point(9) = {0, 0, 0};
For i In {1:4}
  angle = Pi / 4 + i * Pi / 2;
  Point(i) = {0.55 * Cos(angle), 0.55 * Sin(angle), 0};
  Point(4 + i) = {Cos(angle), Sin(angle), 0};
EndFor
For i In {1:4}
  Line(i) = {i, i % 4 + 1};
  Circle(4 + i) = {4 + i, 9, i % 4 + 5};
  Line(8 + i) = {i, 4 + i};
EndFor
For i In {1:4}
  Curve Loop(i) = {8 + i, 4 + i, -(i % 4 + 9), -i};
  Plane Surface(i) = {i};
EndFor
Curve Loop(5) = {1:4};
Plane Surface(5) = {5};
Transfinite Curve{1:8} = 5;
Transfinite Curve{9:12} = 4;
Transfinite Surface{1:5};
Recombine Surface{1:5};
Physical Curve("rim") = {5:8};
Physical Surface("gas") = {1:5};
Mesh.ElementOrder = 2;
