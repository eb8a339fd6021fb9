#!/bin/sh
# Writes the meshes under gmsh/. A stray point and line lie outside.
set -e
make() { # shape, dimension, order, variant, Gmsh's flags, more commands, suffix
  recombine=$(case $1 in quad | hex) echo 'Recombine;' ;; esac)
  {
    echo 'Point(1) = {0, 0, 0}; Extrude {1, 0, 0} { Point{1}; Layers{2}; }'
    [ "$2" -lt 2 ] || echo "Extrude {0.25, 1, 0} { Curve{1}; Layers{1}; $recombine }"
    [ "$2" -lt 3 ] || echo "Extrude {0, 0.125, 1} { Surface{:}; Layers{1}; $recombine }"
    echo 'Point(100) = {3, 3, 3, 9}; Point(101) = {4, 3, 3, 9};'
    [ "$2" -lt 2 ] || echo 'Line(100) = {100, 101};'
    echo "$6"
  } > box.geo
  gmsh -v 2 "-$2" -order "$3" $5 box.geo -o "gmsh/$1-$3-$4.${7:-msh}"
  rm box.geo
}
make segment 1 4 v41 '-format msh41'
make tri 2 7 v41-parametric '-format msh41 -save_parametric'
make tri 2 1 v22 '-format msh22'
make quad 2 5 v22-binary '-format msh22 -bin'
make quad 2 2 serendipity '-format msh41' 'Mesh.SecondOrderIncomplete = 1;'
make quad 2 1 v22-two-groups '-format msh22' \
  'Physical Surface(7) = Surface{:}; Physical Surface(8) = Surface{:};
   Physical Curve(9) = Curve{:}; Physical Curve(2) = {1, 2};'
make tet 3 2 v41-binary '-format msh41 -bin'
make tet 3 6 v22 '-format msh22'
make hex 3 5 v41 '-format msh41'
make hex 3 2 serendipity '-format msh22' 'Mesh.SecondOrderIncomplete = 1;'
incomplete='Mesh.SecondOrderIncomplete = 1;'
make tri 2 3 incomplete '-format msh41' "$incomplete"
make tri 2 6 incomplete '-format msh22' "$incomplete"
make quad 2 4 incomplete '-format msh22 -bin' "$incomplete"
make quad 2 9 incomplete '-format msh41' "$incomplete"
make tet 3 3 incomplete '-format msh41' "$incomplete"
make tet 3 5 incomplete '-format msh22' "$incomplete"
make hex 3 4 incomplete '-format msh41 -bin' "$incomplete"
make hex 3 2 v40-parametric '-format msh40 -save_parametric'
make hex 3 1 v41-parts '-format msh41 -bin -part 2 -part_ghosts'
make tet 3 1 v40-parts '-format msh40 -part 3'
make tet 3 4 export '-format vtk' '' vtk
make quad 2 5 export '-format vtk -bin' '' vtk
make quad 2 4 incomplete-export '-format vtk' "$incomplete" vtk
