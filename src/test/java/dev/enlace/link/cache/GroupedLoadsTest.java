package dev.enlace.link.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.enlace.support.CitusCluster;
import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import dev.enlace.support.Peer;
import dev.enlace.support.Threads;
import dev.enlace.support.Wire;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Visits whose links are not in memory, sent as browsers send them. */
@Tag("slow")
class GroupedLoadsTest {
  private static final String URL = "https://example.com/";
  private static final String LOOKUPS = "enlace_cache_lookups_total";
  private static final int CONNECTIONS = 4;

  private static Database database;
  private static Wire postgres;
  private static Node node;
  private static Client admin;

  private final List<Peer> peers = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    database = Database.create();
    postgres = new Wire(database.host(), database.port());
    node =
        Node.start(
            database.through(postgres),
            "spring.datasource.hikari.maximum-pool-size=" + CONNECTIONS);
    admin = node.admin();
  }

  @AfterEach
  void hangUp() throws IOException {
    for (Peer peer : peers) {
      peer.close();
    }
  }

  @AfterAll
  static void stop() throws IOException {
    node.close();
    postgres.close();
  }

  private Peer visiting(Client server, String host, String code) {
    Peer peer = Peer.to(server).send("GET /" + code + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n");
    peers.add(peer);
    return peer;
  }

  private Peer visiting(String code) {
    return visiting(admin, "localhost", code);
  }

  /** While every connection is taken, they can only queue, and so they leave together. */
  private List<Peer> together(List<Supplier<Peer>> visits) throws SQLException {
    CitusCluster.skipBecause("it makes no groups");
    Wire.Trap grouped = postgres.trap("with ordinality wanted");
    grouped.deliver();
    List<Peer> waiting;
    double misses = admin.metric(LOOKUPS, "memory", "miss") + CONNECTIONS + visits.size();
    try (Connection lock = database.holding("lock table links")) {
      for (int taken = 1; taken <= CONNECTIONS; taken++) {
        visiting("x" + UUID.randomUUID());
        long expected = taken;
        await().until(() -> database.waiting() >= expected);
      }
      waiting = visits.stream().map(Supplier::get).toList();
      await().until(() -> admin.metric(LOOKUPS, "memory", "miss") == misses);
    }
    grouped.awaitAnswer();
    return waiting;
  }

  @Test
  void eachVisitOfAGroupGetsItsOwnAnswer() throws Exception {
    admin.post("/api/domains", "host", "any.example", "ignore_case", true).is(201);
    admin.link(URL + "home", "custom_alias", "twin");
    admin.link(URL + "away", "custom_alias", "twin", "domain", "any.example");
    admin.link(URL + "menu", "custom_alias", "Menu", "domain", "any.example");
    admin.patch(admin.link(URL + "moved"), "custom_alias", "renamed").is(200);
    admin.patch(admin.link(URL, "custom_alias", "down"), "disabled", true).is(200);

    List<Peer> visits =
        together(
            List.of(
                () -> visiting("twin"),
                () -> visiting(admin, "any.example", "twin"),
                () -> visiting(admin, "any.example", "mENU"),
                () -> visiting("renamed"),
                () -> visiting("down"),
                () -> visiting("absent"),
                () -> visiting(admin, "any.example", "absent")));
    assertThat(visits.get(0).head()).contains("Location: " + URL + "home\r\n");
    assertThat(visits.get(1).head()).contains("Location: " + URL + "away\r\n");
    assertThat(visits.get(2).head()).contains("Location: " + URL + "menu\r\n");
    assertThat(visits.get(3).head()).contains("Location: " + URL + "moved\r\n");
    assertThat(List.of(visits.get(4).status(), visits.get(5).status(), visits.get(6).status()))
        .containsExactly(410, 404, 404);
  }

  @Test
  void aLinkThatCannotBeReadFailsAlone() throws Exception {
    String sound = admin.link(URL);
    admin.link(URL, "custom_alias", "later");
    database.run("update links set more_settings = '{\"guard\": true}' where code = 'later'");
    List<Peer> visits = together(List.of(() -> visiting("later"), () -> visiting(sound)));
    assertThat(List.of(visits.get(0).status(), visits.get(1).status())).containsExactly(503, 302);
  }

  @Test
  void aSlowLookupHoldsUpNoOther() throws IOException {
    String slow = admin.link(URL, "custom_alias", "slow-one");
    String quick = admin.link(URL);
    Wire.Trap lookup = postgres.trap(slow);
    Peer first = visiting(slow);
    lookup.awaitAnswer();
    assertThat(visiting(quick).status()).isEqualTo(302);
    lookup.deliver();
    assertThat(first.status()).isEqualTo(302);
  }

  @Test
  void aRequestThatFollowsAWaitingVisitIsAnsweredAfterIt() throws IOException {
    String cached = admin.link(URL + "second");
    admin.visit(cached).is(302);
    String cold = admin.link(URL + "first", "custom_alias", "cold-one");
    Wire.Trap lookup = postgres.trap(cold);
    Peer peer = visiting(cold);
    lookup.awaitAnswer();
    peer.send(Peer.head(node.http(), "GET /" + cached));
    lookup.deliver();
    assertThat(peer.head()).contains(URL + "first");
    assertThat(peer.head()).contains(URL + "second");
  }

  @Test
  void aLimitedLinkThatWasLoadedForAVisitSpendsOneClick() throws IOException {
    String code = admin.link(URL, "max_clicks", 2);
    Peer peer = Peer.to(admin);
    peers.add(peer);
    String request = Peer.head(node.http(), "GET /" + code, "User-Agent: curl/8");
    for (int status : List.of(302, 302, 410)) {
      assertThat(peer.send(request).status()).isEqualTo(status);
    }
  }

  @Test
  void aNodeThatStopsAnswersTheVisitsThatWait() throws IOException {
    String code = admin.link(URL, "custom_alias", "last-one");
    try (Node leaving = Node.start(database.through(postgres))) {
      Wire.Trap lookup = postgres.trap(code);
      Peer peer = visiting(leaving.http(), "localhost", code);
      lookup.awaitAnswer();
      var stopped = CompletableFuture.runAsync(leaving::close);
      await().until(() -> Threads.inside(LinkLoads.class) == 2);
      lookup.deliver();
      assertThat(peer.status()).isEqualTo(302);
      stopped.join();
    }
    assertThat(admin.clicks(code)).isEqualTo(1);
  }
}
