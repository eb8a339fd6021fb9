"""Writes the meshes under vtk/: one cell each, with points where VTK says that its nodes are."""
import vtk


def grid(cell, size):
    cell.GetPointIds().SetNumberOfIds(size)
    cell.GetPoints().SetNumberOfPoints(size)
    if hasattr(cell, "SetUniformOrderFromNumPoints"):
        cell.SetUniformOrderFromNumPoints(size)
    cell.Initialize()
    reference = cell.GetParametricCoords()
    points = vtk.vtkPoints()
    points.SetDataTypeToDouble()
    for x, y, z in zip(reference[0::3], reference[1::3], reference[2::3]):
        points.InsertNextPoint(x + 0.25 * y, y + 0.125 * z, z)
    result = vtk.vtkUnstructuredGrid()
    result.SetPoints(points)
    result.InsertNextCell(cell.GetCellType(), size, list(range(size)))
    for data, name, count in (result.GetPointData(), "noise", size), (result.GetCellData(), "material", 1):
        array = vtk.vtkIntArray()
        array.SetName(name)
        for _ in range(count):
            array.InsertNextValue(7)
        data.AddArray(array)
    result.GetPoints().GetData().GetRange(-1)  # Makes the writers add metadata.
    return result


def write(name, cell, size, *settings):
    writer = vtk.vtkXMLUnstructuredGridWriter() if name.endswith("vtu") else vtk.vtkUnstructuredGridWriter()
    for setting, *arguments in settings:
        getattr(writer, setting)(*arguments)
    writer.SetFileName("vtk/" + name)
    writer.SetInputData(grid(cell, size))
    writer.Write()


TEXT, BASE64 = ("SetDataModeToAscii",), ("SetDataModeToBinary",)
RAW, PLAIN = ("EncodeAppendedDataOff",), ("SetCompressorTypeToNone",)
BINARY, OLD = ("SetFileTypeToBinary",), ("SetFileVersion", 42)
write("segment-4-lagrange.vtu", vtk.vtkLagrangeCurve(), 5, TEXT)
write("tri-7-lagrange.vtu", vtk.vtkLagrangeTriangle(), 36, BASE64)
write("quad-4-lagrange.vtu", vtk.vtkLagrangeQuadrilateral(), 25, BASE64, PLAIN)
write("tet-6-lagrange.vtu", vtk.vtkLagrangeTetra(), 84, RAW, ("SetHeaderTypeToUInt64",), ("SetBlockSize", 256))
write("hex-3-lagrange.vtu", vtk.vtkLagrangeHexahedron(), 64)
write("hex-3-lagrange.vtk", vtk.vtkLagrangeHexahedron(), 64, BINARY)
write("hex-2-complete.vtu", vtk.vtkTriQuadraticHexahedron(), 27, RAW, PLAIN, ("SetByteOrderToBigEndian",))
write("hex-2-serendipity.vtk", vtk.vtkQuadraticHexahedron(), 20)
write("hex-1-voxel.vtk", vtk.vtkVoxel(), 8, BINARY, OLD)
write("hex-1-plain.vtu", vtk.vtkHexahedron(), 8, PLAIN)
write("tet-2-complete.vtk", vtk.vtkQuadraticTetra(), 10, OLD)
write("quad-2-complete.vtk", vtk.vtkBiQuadraticQuad(), 9)
write("quad-2-serendipity.vtu", vtk.vtkQuadraticQuad(), 8, TEXT)
write("quad-1-pixel.vtk", vtk.vtkPixel(), 4, OLD)
write("tri-2-complete.vtk", vtk.vtkQuadraticTriangle(), 6, BINARY)
