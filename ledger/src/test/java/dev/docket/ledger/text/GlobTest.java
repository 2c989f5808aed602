package dev.docket.ledger.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource({
    "gpt-5*,GPT-5-mini,true",
    "gpt-5*,openai/gpt-5,false",
    "*a*b,xaxbxb,true",
    "a?c,a/c,true",
    "[a-c]x,bx,true",
    "[!a-c]x,bx,false",
    "[]]x,]x,true",
    "a[b,a[b,true",
    "[*],a,false",
    "?,😀,true"
  })
  void matchesTheWholeName(String glob, String name, boolean matches) {
    assertThat(new Glob(glob).matches(name)).isEqualTo(matches);
  }

  @Property(seed = "5")
  void aQuotedNameFitsItselfAndNothingLonger(
      @ForAll @net.jqwik.api.constraints.NotEmpty String name) {
    List<Glob> globs = Glob.split(Glob.quote(name));
    assertThat(Glob.anyMatches(globs, name)).isTrue();
    assertThat(Glob.anyMatches(globs, name + "0")).isFalse();
  }
}
