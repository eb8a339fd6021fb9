"""Writes the meshes under vtk/: mostly one cell each, with points where VTK says that its nodes are."""
import vtk


def grid(cell, size, orders=None):
    cell.GetPointIds().SetNumberOfIds(size)
    cell.GetPoints().SetNumberOfPoints(size)
    if orders:
        cell.SetOrder(*orders)
    elif hasattr(cell, "SetUniformOrderFromNumPoints"):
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
    if orders:
        degrees = vtk.vtkIntArray()
        degrees.SetName("HigherOrderDegrees")
        degrees.SetNumberOfComponents(3)
        degrees.InsertNextTuple3(*orders)
        result.GetCellData().SetHigherOrderDegrees(degrees)
    return with_data(result)


def with_data(result):
    size, cells = result.GetNumberOfPoints(), result.GetNumberOfCells()
    for data, name, count in (result.GetPointData(), "noise", size), (result.GetCellData(), "material", cells):
        array = vtk.vtkIntArray()
        array.SetName(name)
        for _ in range(count):
            array.InsertNextValue(7)
        data.AddArray(array)
    if result.IsA("vtkPointSet"):
        result.GetPoints().GetData().GetRange(-1)  # Makes the writers add metadata.
    return result


def write(name, cell, size, *settings):
    save(name, grid(cell, size), *settings)


def save(name, data, *settings):
    writer = vtk.vtkDataSetWriter() if name.endswith("vtk") else vtk.vtkXMLDataObjectWriter.NewWriter(data.GetDataObjectType())
    for setting, *arguments in settings:
        getattr(writer, setting)(*arguments)
    writer.SetFileName("vtk/" + name)
    writer.SetInputData(data)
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
write("hex-4-lz4.vtu", vtk.vtkLagrangeHexahedron(), 125, ("SetCompressorTypeToLZ4",), ("SetBlockSize", 512))
write("hex-2-lzma.vtu", vtk.vtkLagrangeHexahedron(), 27, BASE64, ("SetCompressorTypeToLZMA",), ("SetBlockSize", 256))
save("hex-4-orders.vtu", grid(vtk.vtkLagrangeHexahedron(), 60, (2, 4, 3)))
save("hex-3-orders.vtu", grid(vtk.vtkLagrangeHexahedron(), 24, (3, 1, 2)), TEXT)


def extras(data):
    """Arrays of the kinds that a reader must pass over, ahead of the material."""
    texts, bits, variants, named = vtk.vtkStringArray(), vtk.vtkBitArray(), vtk.vtkVariantArray(), vtk.vtkDoubleArray()
    named.SetNumberOfComponents(3)
    named.SetComponentName(2, "last")
    for k in range(data.GetNumberOfCells()):
        texts.InsertNextValue(["", "# a b", "x" * 100, "y" * 17000][k % 4])
        bits.InsertNextValue(k % 2)
        variants.InsertNextValue(vtk.vtkVariant("a b"))
        named.InsertNextTuple3(float("nan"), 1, 2)
    for k, array in enumerate([texts, bits, variants, named]):
        array.SetName(f"extra {k}")
        data.GetCellData().AddArray(array)
    return data


def image():
    result = vtk.vtkImageData()
    result.SetExtent(1, 3, 0, 4, -1, 1)
    result.SetOrigin(-0.5, 0, 0.5)
    result.SetSpacing(0.5, 0.25, 0.5)
    return result


def rectilinear():
    result = vtk.vtkRectilinearGrid()
    result.SetDimensions(3, 4, 1)
    for axis, values in zip("XYZ", [(0, 0.25, 1), (0, 0.125, 0.5, 1), (2,)]):
        array = vtk.vtkDoubleArray()
        for value in values:
            array.InsertNextValue(value)
        getattr(result, f"Set{axis}Coordinates")(array)
    return result


def through(source, *steps):
    for step in steps:
        step.SetInputDataObject(source)
        step.Update()
        source = step.GetOutput()
    return source


def blanked():
    """A cube beside its hidden twin."""
    twins = image()
    twins.SetExtent(1, 5, 0, 4, -1, 1)
    result = through(twins, vtk.vtkImageDataToPointSet())
    for cell in range(result.GetNumberOfCells()):
        if cell % 4 > 1:
            result.BlankCell(cell)
    return result


turned = image()
turned.SetDirectionMatrix(0.8, -0.6, 0, 0.6, 0.8, 0, 0, 0, 1)
save("hex-1-image.vti", with_data(turned))
save("hex-1-image.vtk", with_data(extras(image())), BINARY)
save("quad-1-rectilinear.vtr", with_data(rectilinear()))
save("quad-1-rectilinear.vtk", with_data(extras(rectilinear())))
save("hex-1-blanked.vts", with_data(blanked()))
save("hex-1-blanked.vtk", with_data(blanked()), BINARY)
save("quad-1-polygons.vtp", with_data(through(rectilinear(), vtk.vtkGeometryFilter())))
strip = vtk.vtkPolyData()
strip.SetPoints(vtk.vtkPoints())
for corner in (0, 0), (0.5, 0), (0, 1), (0.5, 1):
    strip.GetPoints().InsertNextPoint(*corner, 0)
strip.SetStrips(vtk.vtkCellArray())
strip.GetStrips().InsertNextCell(4, range(4))
save("tri-1-strip.vtk", with_data(strip), OLD)
write("hex-1-prism.vtu", vtk.vtkWedge(), 6)
write("hex-2-prism-serendipity.vtk", vtk.vtkQuadraticWedge(), 15)
write("hex-2-prism-complete.vtk", vtk.vtkBiQuadraticQuadraticWedge(), 18)
write("hex-2-prism-lagrange.vtu", vtk.vtkLagrangeWedge(), 18)


def exodus(name, cell, size):
    """VTK's writer keeps the nodes in its own order, so its reader tells where Exodus II has each."""
    data = grid(cell, size)
    data.GetCellData().GetArray("material").SetName("ObjectId")
    for _ in range(2):
        writer = vtk.vtkExodusIIWriter()
        writer.SetFileName("exodus/" + name)
        writer.SetStoreDoubles(1)
        writer.SetInputData(data)
        writer.Write()
        del writer
        reader = vtk.vtkExodusIIReader()
        reader.SetFileName("exodus/" + name)
        reader.SetSqueezePoints(False)
        reader.Update()
        places = reader.GetOutput().GetBlock(0).GetBlock(0).GetCell(0).GetPointIds()
        nodes = sorted(range(size), key=places.GetId)
        data.GetCells().ReplaceCell(0, size, nodes)


exodus("hex-2-serendipity.e", vtk.vtkQuadraticHexahedron(), 20)
exodus("hex-2-prism-serendipity.e", vtk.vtkQuadraticWedge(), 15)
exodus("tet-2-complete.e", vtk.vtkQuadraticTetra(), 10)
exodus("quad-2-serendipity.e", vtk.vtkQuadraticQuad(), 8)
exodus("tri-2-complete.e", vtk.vtkQuadraticTriangle(), 6)
