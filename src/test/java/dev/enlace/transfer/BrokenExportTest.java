package dev.enlace.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.support.Database;
import dev.enlace.support.Edits;
import dev.enlace.support.Node;
import dev.enlace.support.Wire;
import java.io.IOException;
import java.net.Socket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokenExportTest {
  private static Wire wire;
  private static Node node;

  @BeforeAll
  static void start() throws IOException {
    Database database = Database.create();
    wire = new Wire(database.host(), database.port());
    node = Node.start(database.through(wire));
    Edits.makeLinks(database, 1500);
  }

  @AfterAll
  static void stop() throws IOException {
    node.close();
    wire.close();
  }

  /** All that a client receives of an export whose second page is lost. */
  private static String brokenExport(String format, String protocol) throws IOException {
    Wire.Trap secondPage = wire.trap("(l.created_at, l.id) >");
    try (var socket = new Socket("127.0.0.1", node.http().port())) {
      socket.setSoTimeout(30_000);
      socket
          .getOutputStream()
          .write(
              "GET /api/exports?format=%s %s\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n"
                  .formatted(format, protocol, Node.ADMIN_KEY)
                  .getBytes(UTF_8));
      secondPage.lose();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void itsTransferNeverEndsAsAWholeOneDoes(String format) throws IOException {
    assertThat(brokenExport(format, "HTTP/1.1"))
        .startsWith("HTTP/1.1 200")
        .contains("bulk1000")
        .doesNotEndWith("\r\n0\r\n\r\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void itsFileSaysSoAndIsNotImported(String format) throws IOException {
    String file = brokenExport(format, "HTTP/1.0").split("\r\n\r\n", 2)[1];
    assertThat(file.strip()).endsWith("broke off here and is incomplete");
    node.admin().upload("", file).refused(400, "invalid_file", "broke off");
  }

  @Test
  void aRowThatADownloadCutShortIsRejected() {
    String header = node.admin().get("/api/exports").body().lines().findFirst().orElseThrow();
    assertThat(
            node.admin()
                .upload("", header + "\ncut,http://localhost/cut,https://example.com/produ")
                .each("problems", "detail"))
        .singleElement()
        .asString()
        .contains("ends early");
  }
}
