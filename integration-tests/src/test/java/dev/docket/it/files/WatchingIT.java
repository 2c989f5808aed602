package dev.docket.it.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.Sha256;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WatchingIT extends FilesTest {
  @Test
  void contentsModesAndLinksCountAndLinksAreNotFollowed() throws IOException {
    shell(
        "echo a > edited; echo b > gone; echo c > mode; echo d > touched; mkdir ../out; ln -s"
            + " ../out link; ln -s gone turned; mkfifo pipe");
    Result result =
        run("echo A > edited; rm gone; chmod +x mode; touch touched; echo x > link/x; ln -sfn mode"
                + " turned; mkdir d; echo n > d/new")
            .expect(0);
    assertThat(changes())
        .containsExactly(
            "added d/new", "modified edited", "removed gone", "modified mode", "modified turned");
    assertThat(box.events("fs.change").get(1).get("after").get("sha256").text())
        .isEqualTo(Sha256.hex("A\n".getBytes(UTF_8)));
    assertThat(result.err()).contains("5 changed during the run: 1 added, 3 modified, 1 removed");
    assertThat(box.verifiedReceipt().get("files").get("changed").longOr(0)).isEqualTo(5);
  }

  @Test
  void pipesAndSocketsAreNotedAndNeverOpened() throws IOException {
    shell("mkfifo kept gone; echo text > turned; mkdir ../out");
    try (ServerSocketChannel inTree = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        ServerSocketChannel outside = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      inTree
          .bind(UnixDomainSocketAddress.of(box.work.resolve("old.sock")))
          .configureBlocking(false);
      outside.bind(UnixDomainSocketAddress.of(temp.resolve("out/new.sock")));
      run("rm gone turned; mkfifo made turned; mv ../out/new.sock .", "--snapshot").expect(0);
      assertThat(changes())
          .containsExactly("removed gone", "added made", "added new.sock", "modified turned");
      assertThat(inTree.accept()).isNull();
    }
    assertThat(box.verifiedReceipt().get("ops").get("snapshot").get("not_covered").toString())
        .contains("old.sock", "kept", "it is a pipe, socket or device");
    box.docket("restore", "--apply", box.directory().latestReceipt(), "turned").expect(0);
    assertThat(box.work.resolve("turned")).isRegularFile().hasContent("text");
  }

  @Test
  void anEditThatKeepsSizeAndTimeIsFoundDuringARunAndBetweenRuns() throws IOException {
    for (int i = 0; i < 600; i++) {
      box.write("f" + i, "old");
    }
    shell("touch -r f1 ../time; touch -r ../time f1 f2");
    Await.pause(200);
    run("printf new > f1; touch -r ../time f1").expect(0);
    assertThat(changes()).containsExactly("modified f1");
    assertThat(box.home.resolve(".docket/index")).isNotEmptyDirectory();
    shell("rm -r .docket; printf new > f2; touch -r ../time f2");
    run("rm f2").expect(0);
    assertThat(box.events("fs.change").get(0).get("sha256").text())
        .isEqualTo(Sha256.hex("new".getBytes(UTF_8)));
  }

  @Test
  void gitsIgnoredDirectoriesAreLeftOutByTheRulesThatStoodAtTheStart() throws IOException {
    Needs.program("git");
    shell(
        "git init -q; printf '/build/\\r"
            + "\\n"
            + ".env\\n"
            + "**/cache\\n"
            + "x*\\n"
            + "!xkeep\\n"
            + "' > .gitignore; mkdir build xkeep; echo t > build/tracked; git add -f build");
    run(
            "mkdir -p a/cache a/build hidden; echo hidden >> .gitignore; for f in build/o"
                + " build/tracked build/k.pem .env a/cache/c a/build/b hidden/h xkeep/k a.log"
                + " .git/junk .git/hooks/pre-commit; do echo 1 > $f; done",
            policy("ignore = ['*.log']\ndeny_write = ['*.pem', '.git/hooks/**', './.env']"))
        .expect(0);
    assertThat(changes())
        .containsExactly(
            "added .env",
            "added .git/hooks/pre-commit",
            "modified .gitignore",
            "added a/build/b",
            "added build/k.pem",
            "modified build/tracked",
            "added hidden/h",
            "added xkeep/k");
    assertThat(box.events("policy.violation").stream().map(event -> event.get("path").text()))
        .containsExactly(".env", ".git/hooks/pre-commit", "build/k.pem");
    assertThat(box.verifiedReceipt().get("policy").get("document").get("files").get("ignore"))
        .isEqualTo(Json.strings(List.of("*.log", ".docket/**", ".git/**", "build/**")));
  }

  @Test
  void watchNarrowsTheTreeAndWhatLiesOutsideIsWatchedButNotRestored() throws IOException {
    shell("mkdir -p src/a docs ../lib; echo 1 > ../lib/old");
    run(
            "for f in src/a/x docs/y top ../lib/old ../lib/new; do echo 2 > $f; done",
            "--snapshot",
            policy("watch = ['src/', '../lib', 'typo']"))
        .expect(0);
    assertThat(changes())
        .containsExactly("added ../lib/new", "modified ../lib/old", "added src/a/x");
    assertThat(Sandbox.disclosed(box.verifiedReceipt()))
        .contains("watch-is-empty", "snapshot-incomplete");
    assertThat(outcomes(box.docket("restore", "--apply", "--json")))
        .isEqualTo(Map.of("../lib/new", "skipped", "../lib/old", "skipped", "src/a/x", "removed"));
  }

  @Test
  void docketsOwnFilesAreLeftOutWhereverTheyAre() throws IOException {
    shell("mkdir real; ln -s work/real ../alias");
    box.environment.put("DOCKET_HOME", box.work.resolve("user").toString());
    assertThat(run("echo 1 > x", "--snapshot", "--docket-dir", "../alias/evidence").expect(0).err())
        .contains("1 changed during the run");
    assertThat(run("echo 2 > x", "--snapshot", "--docket-dir", ".").expect(0).err())
        .contains("1 changed during the run", "kept in the watched directory");
    box.docket("restore", "--docket-dir", ".", "--apply").expect(0);
    assertThat(read("x")).isEqualTo("1\n");
  }

  @Test
  void aTreeTooLargeIsDisclosedOrRefused() throws IOException {
    shell("mkdir big; truncate -s 5G big/sparse");
    assertThat(run("touch ran").expect(0).err())
        .contains("too large to watch", "most of all in big");
    assertThat(Sandbox.disclosed(box.verifiedReceipt())).contains("files-unwatched");
    shell("rm ran");
    assertThat(run("touch ran", "--snapshot").expect(43).err()).contains("watch or ignore");
    shell("rm big/sparse; touch big/a big/b");
    assertThat(run("touch ran", policy("deny_write = ['x']\nmax_paths = 2")).expect(43).err())
        .contains("more than 2 paths");
    assertThat(box.work.resolve("ran")).doesNotExist();
  }

  @Test
  void floodingTheTreeDoesNotHideAChange() throws IOException {
    shell("mkdir z; echo 1 > z/secret");
    run("touch $(seq 50); echo 2 > z/secret", policy("deny_write = ['z/secret']\nmax_paths = 2"))
        .expect(0);
    assertThat(box.events("policy.violation")).hasSize(1);
    assertThat(Sandbox.disclosed(box.verifiedReceipt())).contains("files-unread");
  }

  @Test
  void whatCannotBeReadIsDisclosedAndNotTakenForRemoved() throws IOException {
    shell(
        "mkdir closed readonly; echo 1 > closed/in; echo 1 > readonly/in; echo 1 > locked; chmod 0"
            + " locked; chmod 555 readonly");
    unprivileged("run", "--snapshot", "--", "sh", "-c", "chmod 0 closed; echo 2 > readonly/in")
        .expect(0);
    assertThat(changes()).containsExactly("modified readonly/in");
    Json receipt = box.verifiedReceipt();
    assertThat(Sandbox.disclosed(receipt)).contains("files-unread");
    assertThat(receipt.get("ops").get("snapshot").get("not_covered").toString())
        .contains("locked", "permission denied");
    assertThat(outcomes(unprivileged("restore", "--apply", "--json").expect(0)))
        .isEqualTo(Map.of("closed", "restored", "readonly/in", "restored"));
    assertThat(read("readonly/in")).isEqualTo("1\n");
    assertThat(Files.getPosixFilePermissions(box.work.resolve("readonly")))
        .isEqualTo(PosixFilePermissions.fromString("r-xr-xr-x"));
  }

  @Test
  void filesThatComeAndGoDuringTheScanDoNotEndTheRun() throws IOException {
    try (Running churn =
        box.start(
            List.of(
                "sh",
                "-c",
                "echo up; while :; do mkdir -p d/e; for i in $(seq 200); do echo $i > d/e/$i; done;"
                    + " rm -r d; done"))) {
      churn.firstLine();
      run("true", "--snapshot").expect(0);
    }
    assertThat(box.verifiedReceipt().get("event_counts").get("fs.snapshot").longOr(0)).isEqualTo(3);
  }
}
