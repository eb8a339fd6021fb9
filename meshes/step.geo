// A channel with a step, in triangles. It has no physical groups, so its walls come from the normals.
// Make it with: gmsh -2 step.geo
size = 0.15;
Point(1) = {0, 0, 0, size};
Point(2) = {0.6, 0, 0, size};
Point(3) = {0.6, 0.25, 0, size};
Point(4) = {1.5, 0.25, 0, size};
Point(5) = {1.5, 0.75, 0, size};
Point(6) = {0, 0.75, 0, size};
For k In {1:6}
  Line(k) = {k, k % 6 + 1};
EndFor
Curve Loop(1) = {1:6};
Plane Surface(1) = {1};
