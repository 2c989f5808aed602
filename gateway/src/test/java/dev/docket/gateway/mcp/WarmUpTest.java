package dev.docket.gateway.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.gateway.RecordedJournal;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmUpTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itsCallsGoTheWholeWayAndLeaveNothing(boolean wrapped, @TempDir Path user)
      throws IOException {
    RecordedJournal run = new RecordedJournal();
    assertThat(new WarmUp(run, new DocketDirectory(user)).practise(wrapped))
        .isEqualTo(WarmUp.ROUNDS);
    assertThat(run.events()).isZero();
    assertThat(user).isEmptyDirectory();
  }
}
