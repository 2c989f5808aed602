package dev.docket.verify.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The specification's vectors, in process, so that mutation testing can see what they cover. */
class VectorsTest {
  static Stream<Vector> vectors() throws IOException {
    return Vector.under(Path.of(System.getProperty("docket.root"), "spec", "vectors")).stream();
  }

  @ParameterizedTest
  @MethodSource("vectors")
  void eachHasItsExpectedOutcome(Vector vector) throws IOException {
    Trial trial = Trial.all(List.of(vector), Candidate.ours()).get(0);

    assertThat(trial.grade()).as(trial.detail()).isEqualTo(Trial.Grade.CORRECT);
  }
}
