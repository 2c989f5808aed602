package dev.docket.javaagent.weave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Woven classes pass the JVM's verifier, and do what the hooks say. */
public class LoomTest {
  /** Stands in for the bridge. */
  public static Consumer<Object[]> hooks;

  public static class Subject {
    public final String name;

    public Subject(String name) {
      this(name == null ? "none" : name, 0);
    }

    private Subject(String name, int more) {
      this.name = name + more;
    }

    public static double wide(long count, double step, boolean negate) {
      while (count > 10) {
        count /= 2;
      }
      double sum = 0;
      for (long i = 0; i < count; i++) {
        sum += step;
      }
      if (negate) {
        return -sum;
      }
      return sum;
    }

    public String all(char c, byte b, short s, int i, float f, int[] array) {
      return "" + c + b + s + i + f + array.length;
    }

    public void guarded(List<String> log, String number) {
      try {
        if (Integer.parseInt(number) > 0) {
          return;
        }
        throw new UnsupportedOperationException();
      } catch (IllegalArgumentException | IllegalStateException e) {
        log.add("caught");
      }
    }

    public int never() {
      throw new UnsupportedOperationException();
    }
  }

  private static Live woven(Point point) throws Exception {
    String name = Subject.class.getName();
    ClassLoader parent = LoomTest.class.getClassLoader();
    byte[] bytes =
        Loom.find(parent, name)
            .weave(List.of(point), LoomTest.class.getName().replace('.', '/'), (id, same) -> {});
    hooks =
        frame -> {
          boolean entering = frame[Invocation.INVOCATION] == null;
          frame[Invocation.INVOCATION] = true;
          (entering ? point.before() : point.after()).accept(new Invocation(frame, ""));
        };
    return Live.type(
        name,
        new ClassLoader(parent) {
          {
            defineClass(name, bytes, 0, bytes.length);
          }
        });
  }

  @Test
  void wideArgumentsAndResultsAreReplaced() throws Exception {
    Live type =
        woven(
            Point.before("", "wide", 3, call -> call.replace(1, 1.5))
                .then(call -> call.result(call.result().as(Double.class) * 10)));
    assertThat(type.call("wide", 16L, 0.0, false).text()).isEqualTo("120.0");
    assertThat(type.call("wide", 2L, 0.0, true).text()).isEqualTo("-30.0");
  }

  @Test
  void everyKindOfArgumentPassesThrough() throws Exception {
    Live type =
        woven(
            Point.before(
                "", "all", 6, call -> call.replace(3, call.self().field("name").text().length())));
    assertThat(type.create("abc").call("all", 'x', (byte) 1, (short) 2, 0, 5f, new int[6]).text())
        .isEqualTo("x1245.06");
  }

  @Test
  void aConstructorIsHookedBeforeItsObjectExists() throws Exception {
    Live type =
        woven(
            Point.before(
                "",
                Point.CONSTRUCTOR,
                Point.ANY,
                call -> call.replace(0, call.argument(0).text() + "!")));
    assertThat(type.create("a").field("name").text()).isEqualTo("a!!0");
  }

  @Test
  void theExitHookRunsOnceHoweverTheMethodEnds() throws Exception {
    List<String> log = new ArrayList<>();
    Live subject =
        woven(
                Point.before("", "guarded", 2, call -> {})
                    .eventually(call -> log.add("left " + call.thrown())))
            .create("");
    subject.call("guarded", log, "1");
    subject.call("guarded", log, "x");
    assertThatThrownBy(() -> subject.call("guarded", log, "0"))
        .hasCauseInstanceOf(UnsupportedOperationException.class);
    assertThat(log)
        .containsExactly(
            "left null", "caught", "left null", "left java.lang.UnsupportedOperationException");
  }

  @Test
  void anExitHooksRefusalReachesTheCallerAlone() throws Exception {
    List<String> log = new ArrayList<>();
    Consumer<Invocation> refuse =
        call -> {
          log.add("left");
          throw new IllegalStateException("refused");
        };
    Live subject = woven(Point.before("", "guarded", 2, call -> {}).eventually(refuse)).create("");
    assertThatThrownBy(() -> subject.call("guarded", log, "1")).hasRootCauseMessage("refused");
    assertThat(log).containsExactly("left");

    Live other = woven(Point.before("", "never", 0, call -> {}).eventually(refuse)).create("");
    assertThatThrownBy(() -> other.call("never")).hasRootCauseMessage("refused");
  }
}
