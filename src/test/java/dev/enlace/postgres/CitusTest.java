package dev.enlace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.enlace.support.CitusCluster;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import dev.enlace.support.Programs;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What holds only on Citus. With CITUS_BIN set, all other tests run on it too. */
class CitusTest {
  private static final String URL = "https://example.com/";

  @BeforeEach
  void needsCitus() {
    if (!CitusCluster.isChosen()) {
      Programs.skip("CITUS_BIN does not name the programs of a Postgres with Citus");
    }
  }

  @Test
  void aDistributionThatIsCutOffMovesNothingAndCanBeRunAgain() throws Exception {
    Database database = Database.released().migrated();
    DataSource source = database.migrations().getDataSource();
    assertThatThrownBy(() -> Citus.workers(database.jdbc())).hasMessageContaining("not on Citus");
    List<Database> servers = CitusCluster.prepare(database);
    String all =
        "select sum(hashtext(concat(id, code, long_url, t.clicks))::bigint) from links l join"
            + " click_totals t on t.link_id = l.id and t.shard = l.shard";
    long before = database.count(all);
    database.run(
        "create function refuse() returns trigger language plpgsql as 'begin raise query_canceled;"
            + " end'; create trigger refuse before update on click_rollups execute function"
            + " refuse()");
    assertThatThrownBy(() -> Citus.distribute(source)).isInstanceOf(SQLException.class);
    assertThat(Citus.isDistributed(database.jdbc())).isFalse();
    assertThat(database.count(all)).isEqualTo(before);

    database.run("drop function refuse cascade");
    Citus.distribute(source);
    Citus.distribute(source);
    assertThat(database.count(all)).isEqualTo(before);
    for (Database worker : servers.subList(1, 3)) {
      assertThat(
              database.count(
                  "select sum(result::bigint) from run_command_on_placements('links', 'select"
                      + " count(*) from %s') where nodeport = "
                      + worker.port()))
          .isPositive();
    }
  }

  @Test
  void aVisitACreationAndAnEditEachNeedOneShard() throws Exception {
    Node node = Node.shared();
    Database database = node.database();
    List<String> codes = IntStream.range(0, 40).mapToObj(n -> "one-shard-" + n).toList();
    String shardOf = "select get_shard_id_for_distribution_column('links', shard_of('%s'))";
    long locked = database.count(shardOf.formatted(codes.get(0)));
    int port =
        (int)
            database.count(
                "select nodeport from pg_dist_shard_placement where shardid = " + locked);
    Database worker =
        CitusCluster.prepare(database).stream()
            .filter(server -> server.port() == port)
            .findFirst()
            .orElseThrow();
    List<String> elsewhere =
        codes.stream()
            .filter(code -> database.count(shardOf.formatted(code)) != locked)
            .limit(5)
            .toList();
    try (Connection lock =
        worker.holding(
            "set local citus.enable_manual_changes_to_shards = on; set local"
                + " citus.enable_ddl_propagation = off; lock table links_"
                + locked)) {
      for (String code : elsewhere) {
        node.admin().link(URL, "custom_alias", code, "max_clicks", 1);
        node.admin().patch(code, "title", "Edited").is(200);
        node.http().visit(code).is(302);
        node.http().visit(code).is(410);
      }
      node.http().visit(codes.get(0)).is(503);
    }
  }

  @Test
  void anEditIsCommittedInTwoPhases() throws Exception {
    Node node = Node.shared();
    String code = node.admin().link(URL);
    try (Connection lock =
        node.database().holding("lock table pg_dist_transaction in exclusive mode")) {
      var edit = CompletableFuture.supplyAsync(() -> node.admin().patch(code, "title", "Edited"));
      await()
          .until(
              () ->
                  node.database()
                          .count(
                              "select count(*) from pg_locks l join pg_stat_activity a using (pid)"
                                  + " where not granted and relation ="
                                  + " 'pg_dist_transaction'::regclass and a.query = 'COMMIT'")
                      > 0);
      assertThat(node.admin().get("/urls/" + code).body()).doesNotContain("Edited");
      lock.rollback();
      edit.join().is(200);
    }
  }
}
