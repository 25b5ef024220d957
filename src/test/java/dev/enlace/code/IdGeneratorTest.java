package dev.enlace.code;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.enlace.support.Database;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class IdGeneratorTest {
  private static final String URL = "https://example.com/";
  private static JdbcClient jdbc;

  private final Set<String> stored = new HashSet<>();
  private int checks;

  @BeforeAll
  static void migrate() {
    Database database = Database.create().migrated();
    jdbc =
        JdbcClient.create(
            new SingleConnectionDataSource(
                database.url(), database.user(), database.password(), true));
  }

  @BeforeEach
  void restartCounter() {
    setCounter(1);
  }

  private static void setCounter(long next) {
    jdbc.sql("select setval('code_counter', ?, false)").param(next).query().singleRow();
  }

  private IdGenerator generator(Strategy strategy) {
    return new IdGenerator(
        new CodeSettings(strategy),
        new BlockCounter(jdbc, "0", new SimpleMeterRegistry()),
        candidates -> {
          checks++;
          return candidates.stream().filter(stored::contains).collect(Collectors.toSet());
        });
  }

  @ParameterizedTest
  @EnumSource
  void givesAHundredThousandDistinctCodesOfSevenCharacters(Strategy strategy) {
    IdGenerator ids = generator(strategy);
    List<String> codes = IntStream.range(0, 100_000).mapToObj(i -> ids.next(URL + i, 0)).toList();
    assertThat(new HashSet<>(codes))
        .hasSize(100_000)
        .allMatch(Pattern.compile("[0-9a-zA-Z]{7}").asMatchPredicate());
  }

  @ParameterizedTest
  @EnumSource(names = {"COUNTER", "PERMUTED", "HASH"})
  void passesOverACodeThatIsTaken(Strategy strategy) {
    String first = generator(strategy).next(URL, 0);
    restartCounter();
    assertThat(generator(strategy).next(URL, 0)).isEqualTo(first);
    restartCounter();
    stored.add(first);
    assertThat(generator(strategy).next(URL, 0)).isNotEqualTo(first);
  }

  @ParameterizedTest
  @EnumSource
  void givesUpWhenEveryCodeIsTaken(Strategy strategy) {
    var ids =
        new IdGenerator(
            new CodeSettings(strategy),
            new BlockCounter(jdbc, "0", new SimpleMeterRegistry()) {
              @Override
              LongStream reserve(int blocks) {
                return super.reserve(1);
              }
            },
            HashSet::new);
    assertThatThrownBy(() -> ids.next(URL, 0)).hasMessageContaining("No free code");
  }

  @Test
  void crossesAMillionUsedCodesInAFewSteps() {
    LongStream.rangeClosed(1, 1_000_000).mapToObj(Base62::sevenDigits).forEach(stored::add);
    assertThat(stored.contains(generator(Strategy.COUNTER).next(URL, 0))).isFalse();
    assertThat(checks).isLessThanOrEqualTo(11);
  }

  @Test
  void neverGivesOutAReservedPath() {
    setCounter(Base62.decode("console") - Base62.FIRST_OF_SEVEN);
    assertThat(generator(Strategy.COUNTER).next(URL, 0)).isEqualTo("consolf");
  }

  @Test
  void saysSoWhenTheCounterHasRunOut() {
    setCounter(Base62.COUNT_OF_SEVEN - 1);
    IdGenerator ids = generator(Strategy.COUNTER);
    assertThat(ids.next(URL, 0)).isEqualTo("ZZZZZZZ");
    assertThatThrownBy(() -> ids.next(URL, 0)).hasMessageContaining("run out of 7-character codes");
  }
}
