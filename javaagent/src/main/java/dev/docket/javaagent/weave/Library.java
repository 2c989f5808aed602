package dev.docket.javaagent.weave;

import java.util.ArrayList;
import java.util.List;

/**
 * The hooks for one library. They are applied together or not at all.
 *
 * @param listed whether the receipt names it
 * @param releases the alternative sets of points, one for each line of releases
 */
public record Library(String name, boolean listed, List<List<Point>> releases) {
  public static Library of(String name, Point... points) {
    return new Library(name, true, List.of(List.of(points)));
  }

  public static Library unlisted(String name, Point... points) {
    return new Library(name, false, List.of(List.of(points)));
  }

  /** This library, with the points of another line of its releases. */
  public Library or(Point... points) {
    List<List<Point>> more = new ArrayList<>(releases);
    more.add(List.of(points));
    return new Library(name, listed, more);
  }
}
