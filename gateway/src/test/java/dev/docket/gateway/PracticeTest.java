package dev.docket.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.receipt.DocketDirectory;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PracticeTest {
  @ParameterizedTest
  @CsvSource({"MODEL,model.response", "SERVED_TOOL,tool.result", "WRAPPED_TOOL,tool.result"})
  void itsCallsGoTheWholeWayAndLeaveNothing(
      Practice.Subject subject, String last, @TempDir Path user) throws Exception {
    RecordedJournal run = new RecordedJournal();
    RecordedJournal own = new RecordedJournal();

    new Practice(run, PriceTable.bundled(), new DocketDirectory(user)).practise(subject, own);

    assertThat(Collections.frequency(own.types, last)).isEqualTo(Practice.ROUNDS);
    assertThat(own.types).doesNotContain(Disclosure.TYPE, ModelError.TYPE);
    assertThat(run.events()).isZero();
    assertThat(user).isEmptyDirectory();
  }
}
