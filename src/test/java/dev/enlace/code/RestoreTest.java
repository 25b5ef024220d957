package dev.enlace.code;

import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.support.Answer;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import org.junit.jupiter.api.Test;

class RestoreTest {
  @Test
  void theCounterCanBeMovedPastLostLinksAndTheirLateClicksDoNoHarm() {
    Database database = Database.create();
    try (Node node = Node.start(database, "enlace.codes.counter-at-least=5001")) {
      database.jdbc().sql("insert into click_totals values (1, 7)").update();
      Answer link = node.http().create("https://example.com/").is(201);
      assertThat(link.code()).isEqualTo(Base62.sevenDigits(6001));
      assertThat(node.http().clicks(link.code())).isZero();
      assertThat(node.http().metric("enlace_code_counter")).isEqualTo(7001);
    }
  }
}
