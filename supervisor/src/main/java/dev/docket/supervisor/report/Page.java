package dev.docket.supervisor.report;

import dev.docket.ledger.text.Printable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A report being written, for a terminal or in Markdown. Whatever is put on it stays text. */
public abstract class Page {
  final Lines lines = new Lines();

  public static Page terminal() {
    return new Terminal();
  }

  public static Page markdown() {
    return new Markdown();
  }

  abstract void title(String text);

  abstract void heading(String text);

  abstract void paragraph(String text);

  abstract void bullets(List<String> items);

  /** A table whose first row is its head. A head that ends in a colon marks a column of numbers. */
  abstract void table(List<List<String>> rows);

  @Override
  public String toString() {
    return lines.toString().stripTrailing() + "\n";
  }

  private static final class Terminal extends Page {
    private static final int WIDEST_CELL = 100;

    @Override
    void title(String text) {
      paragraph(text);
    }

    @Override
    void heading(String text) {
      lines.add(text);
    }

    @Override
    void paragraph(String text) {
      lines.add(text).add("");
    }

    @Override
    void bullets(List<String> items) {
      items.forEach(item -> lines.add("  - " + item));
      lines.add("");
    }

    @Override
    void table(List<List<String>> raw) {
      List<List<String>> rows =
          raw.stream()
              .map(
                  row ->
                      row.stream()
                          .map(cell -> Printable.shorten(Printable.of(cell), WIDEST_CELL))
                          .toList())
              .toList();
      List<String> head = rows.get(0);
      int[] widths =
          IntStream.range(0, head.size())
              .map(
                  column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
              .toArray();
      for (int r = String.join("", head).isEmpty() ? 1 : 0; r < rows.size(); r++) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
          String cell = r == 0 ? head.get(column).replace(":", "") : rows.get(r).get(column);
          String padding = " ".repeat(widths[column] - cell.length());
          line.append("  ")
              .append(head.get(column).endsWith(":") ? padding + cell : cell + padding);
        }
        lines.add(line.toString());
      }
      lines.add("");
    }
  }

  private static final class Markdown extends Page {
    @Override
    void title(String text) {
      lines.add("# " + escape(text)).add("");
    }

    @Override
    void heading(String text) {
      lines.add("## " + escape(text)).add("");
    }

    @Override
    void paragraph(String text) {
      lines.add(escape(text)).add("");
    }

    @Override
    void bullets(List<String> items) {
      items.forEach(item -> lines.add("- " + escape(item)));
      lines.add("");
    }

    @Override
    void table(List<List<String>> rows) {
      row(rows.get(0).stream().map(head -> head.replace(":", "")));
      row(rows.get(0).stream().map(head -> head.endsWith(":") ? "--:" : "---"));
      rows.stream().skip(1).forEach(cells -> row(cells.stream().map(Markdown::escape)));
      lines.add("");
    }

    private void row(Stream<String> cells) {
      lines.add(cells.collect(Collectors.joining(" | ", "| ", " |")));
    }

    /**
     * Besides markup, this breaks what renderers turn into links, lists and mentions by themselves.
     */
    private static String escape(String text) {
      return Printable.of(text.strip())
          .replaceAll(
              "[\\\\`*_\\[\\]<>|&~#$]|^[-+=]|(?<=^\\d{1,9})[.)](?= )|:(?=//)|(?<=(?i)www)\\.",
              "\\\\$0")
          .replace("@", "@&#8288;");
    }
  }
}
