package dev.docket.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.docket.it.harness.Sandbox;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureIT {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.docket");

  @ParameterizedTest
  @CsvSource({
    "dev.docket.ledger..,dev.docket.verify.. dev.docket.gateway.. dev.docket.supervisor.."
        + " io.netty.. java.net..",
    "dev.docket.verify..,dev.docket.gateway.. dev.docket.supervisor.. io.netty.. java.net..",
    "dev.docket.gateway..,dev.docket.verify.. dev.docket.supervisor..",
    "dev.docket.mcpserver..,dev.docket.gateway.. dev.docket.supervisor.. io.netty.. java.net..",
    "dev.docket.gateway..,io.modelcontextprotocol..",
    "dev.docket.supervisor..,io.modelcontextprotocol..",
    "dev.docket.javaagent..,dev.docket.ledger.. dev.docket.verify.. dev.docket.gateway.."
        + " dev.docket.supervisor.. io.netty.. java.net.http.. java.util.logging..",
    "dev.docket.javaagent.join,net.bytebuddy..",
    "dev.docket.gateway..,dev.docket.javaagent..",
    "dev.docket.gateway.egress,io.netty..",
    "dev.docket.gateway.provider,io.netty..",
    "dev.docket.gateway.dialect,io.netty..",
    "dev.docket.gateway.admission,io.netty..",
    "dev.docket.gateway.call,io.netty.."
  })
  void dependenciesPointOneWay(String from, String forbidden) {
    noClasses()
        .that()
        .resideInAPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(forbidden.split(" "))
        .check(CLASSES);
  }

  @Test
  void packagesAreFreeOfCycles() {
    slices().matching("dev.docket.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theJarShowsAnApplicationNothingButItsOwnPackage() throws IOException {
    try (ZipFile jar = new ZipFile(Sandbox.JAR.toFile())) {
      assertThat(
              jar.stream()
                  .filter(entry -> !entry.isDirectory())
                  .map(ZipEntry::getName)
                  .filter(name -> !name.startsWith("dev/docket/")))
          .containsExactly("META-INF/MANIFEST.MF");
    }
  }
}
