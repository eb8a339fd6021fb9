"""Reads the last step of a .pvd series with VTK, and prints what VTK finds inside each cell.

Usage: read_series.py FILE R S T. A line holds the zone, the rank, and then the position, velocity,
density and energy at the reference point (R, S, T), and the pressure at the first corner.
"""
import os
import sys
import xml.etree.ElementTree as xml

from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader

series = sys.argv[1]
inside = [float(word) for word in sys.argv[2:5]]
last = xml.parse(series).findall("Collection/DataSet")[-1]
reader = vtkXMLPUnstructuredGridReader()
reader.SetFileName(os.path.join(os.path.dirname(series), last.get("file")))
reader.Update()
grid = reader.GetOutput()
for number in range(grid.GetNumberOfCells()):
    cell = grid.GetCell(number)
    position = [0.0] * 3
    weights = [0.0] * cell.GetNumberOfPoints()
    cell.EvaluateLocation(reference(0), inside, position, weights)
    row = [grid.GetCellData().GetArray(name).GetValue(number) for name in ("zone", "rank")]
    row += position
    for name in ("velocity", "density", "energy"):
        array = grid.GetPointData().GetArray(name)
        for c in range(array.GetNumberOfComponents()):
            row.append(sum(w * array.GetComponent(cell.GetPointId(i), c) for i, w in enumerate(weights)))
    row.append(grid.GetPointData().GetArray("pressure").GetValue(cell.GetPointId(0)))
    print(*row)
