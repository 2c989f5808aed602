package dev.docket.ledger.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aMarkedFileReadsAsItsText(Charset charset) throws IOException {
    assertThat(UserFile.read(Files.writeString(folder.resolve("f"), "\uFEFFcafé", charset)))
        .isEqualTo("café");
  }

  @Test
  void aFileIsReadFromEmptyUpToTheLimit() throws IOException {
    Path file = folder.resolve("f");

    assertThat(UserFile.read(Files.write(file, new byte[0]))).isEmpty();
    assertThat(UserFile.read(Files.write(file, new byte[16 << 20])).length()).isEqualTo(16 << 20);
    Files.write(file, new byte[1], StandardOpenOption.APPEND);
    assertThatThrownBy(() -> UserFile.read(file)).hasMessageContaining("larger than 16 MiB");
  }
}
