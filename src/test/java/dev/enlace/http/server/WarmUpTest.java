package dev.enlace.http.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import dev.enlace.support.Peer;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class WarmUpTest {
  private static final String URL = "https://example.com/";

  @Test
  void theWarmUpStoresNothingAndSpendsNothing() {
    Database database = Database.create();
    try (Node first = Node.start(database)) {
      first.admin().link(URL);
      first.admin().link(URL, "custom_alias", "señal", "max_clicks", 1);
    }
    try (Node node = Node.start(database, "enlace.server.warm-up=4s")) {
      Client admin = node.admin();
      assertThat(admin.metric("http_server_requests_seconds_count", WarmUpRequests.PATH, "201"))
          .isPositive();
      assertThat(admin.metric("enlace_cache_entries")).isEqualTo(2);
      assertThat(admin.metric("enlace_redirects_total")).isZero();
      assertThat(admin.metric("enlace_creations_total")).isZero();
      node.settleClicks();
      assertThat(database.count("select count(*) from links")).isEqualTo(2);
      assertThat(database.count("select sum(clicks) from click_totals")).isZero();
      admin.visit("señal").is(302);
      assertThat(admin.metric("enlace_redirects_total")).isEqualTo(1);
    }
  }

  @Test
  void itsRouteIsClosedToClients() throws IOException {
    Node node = Node.shared();
    String body = Client.json("long_url", URL);
    for (var caller : Map.of(node.http(), 401, node.admin(), 403).entrySet()) {
      try (Peer peer = Peer.to(node.http())) {
        String head =
            Peer.head(
                caller.getKey(),
                "POST " + WarmUpRequests.PATH,
                WarmUpRequests.HEADER + ": null",
                "Content-Type: application/json",
                "Content-Length: " + body.length());
        assertThat(peer.send(head + body).status()).isEqualTo(caller.getValue());
      }
    }
  }
}
