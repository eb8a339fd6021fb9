package rankine.hydro.contact;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A binary tree of the boxes round some faces. */
final class FaceTree {
  /** A leaf has up to so many faces. */
  private static final int LEAF = 4;

  private final SweptBox box;
  private final FaceTree[] halves;
  private final SweptFace[] leaves;

  /** For at least one face. */
  FaceTree(List<SweptFace> faces) {
    box = SweptBox.around(faces);
    boolean isLeaf = faces.size() <= LEAF;
    leaves = isLeaf ? faces.toArray(SweptFace[]::new) : new SweptFace[0];
    halves =
        isLeaf
            ? new FaceTree[0]
            : halve(faces).stream().map(FaceTree::new).toArray(FaceTree[]::new);
  }

  /** At the box's middle, or by their count if all lie on one side of that. */
  private List<List<SweptFace>> halve(List<SweptFace> faces) {
    int axis = box.widestAxis();
    double cut = middle(box, axis);
    List<List<SweptFace>> sides = List.of(new ArrayList<>(), new ArrayList<>());
    for (SweptFace face : faces) {
      sides.get(middle(face.box, axis) < cut ? 1 : 0).add(face);
    }
    int half = faces.size() / 2;
    return sides.contains(List.of())
        ? List.of(faces.subList(0, half), faces.subList(half, faces.size()))
        : sides;
  }

  private static double middle(SweptBox box, int axis) {
    return box.low()[axis] + box.width(axis) / 2;
  }

  /** Visits the faces whose boxes pass a test, which any box round such a one must pass too. */
  void search(Predicate<SweptBox> test, Consumer<SweptFace> visitor) {
    if (test.test(box)) {
      for (FaceTree half : halves) {
        half.search(test, visitor);
      }
      for (SweptFace face : leaves) {
        if (test.test(face.box)) {
          visitor.accept(face);
        }
      }
    }
  }
}
