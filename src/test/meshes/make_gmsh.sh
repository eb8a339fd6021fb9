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

# Meshes of several shapes, and Gmsh's exports. Each side is a group that is named by its plane.
sides() { # file, dimension, order, shapes, more commands
  {
    echo 'Point(1) = {0, 0, 0}; a[] = Extrude {0.5, 0, 0} { Point{1}; Layers{1}; };'
    echo 'b[] = Extrude {0.5, 0, 0} { Point{a[0]}; Layers{1}; };'
    case $4 in boxes) one='Recombine;' other=$one ;; simplices | prisms) one='' other='' ;; *) one='Recombine;' other='' ;; esac
    echo "c[] = Extrude {0.25, 1, 0} { Curve{a[1]}; Layers{1}; $one };"
    echo "d[] = Extrude {0.25, 1, 0} { Curve{b[1]}; Layers{1}; $other };"
    [ "$4" = simplices ] && up='' || up='Recombine;'
    [ "$2" -lt 3 ] || echo "Extrude {0, 0.125, 1} { Surface{c[1], d[1]}; Layers{1}; $up }"
    [ "$2" -lt 3 ] && zone=Surface side=Curve || zone=Volume side=Surface
    echo "Physical $zone(\"gas\", 1) = $zone{:};"
    echo "Physical $side(\"x0\", 11) = $side In BoundingBox {-0.1, -0.1, -0.1, 0.3, 1.2, 1.1};"
    echo "Physical $side(\"y0\", 12) = $side In BoundingBox {-0.1, -0.1, -0.1, 1.3, 0.2, 1.1};"
    [ "$2" -lt 3 ] || echo "Physical Surface(\"z1\", 13) = Surface In BoundingBox {-0.1, -0.1, 0.9, 1.3, 1.2, 1.1};"
    echo "$5"
  } > box.geo
  gmsh -v 2 "-$2" -order "$3" box.geo -o "$1"
  rm box.geo
}
sides gmsh/quad-3-mixed-sides.msh 2 3 mixed
sides gmsh/hex-1-mixed-sides.msh 3 1 mixed
sides gmsh/hex-2-mixed-serendipity-sides.msh 3 2 mixed "$incomplete"
sides gmsh/hex-3-prisms-sides.msh 3 3 prisms
sides gmsh/hex-6-prisms-sides.msh 3 6 prisms
sides su2/quad-1-mixed-sides.su2 2 1 mixed
sides su2/hex-1-mixed-sides.su2 3 1 mixed
sides su2/tet-1-sides.su2 3 1 simplices
sides abaqus/quad-2-mixed-sides.inp 2 2 mixed
sides abaqus/hex-1-mixed-sides.inp 3 1 mixed 'Mesh.SaveGroupsOfNodes = 1;'
sides abaqus/hex-2-mixed-serendipity-sides.inp 3 2 mixed "$incomplete"
sides abaqus/hex-2-sides.inp 3 2 boxes
sides abaqus/tet-2-sides.inp 3 2 simplices
