package dev.enlace.link.code;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.enlace.support.Database;
import dev.enlace.support.FakeClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class IdGeneratorTest {
  private static final String URL = "https://example.com/";
  private static JdbcClient jdbc;

  private final Set<String> stored = new HashSet<>();
  private final FakeClock clock = new FakeClock();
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
    jdbc.sql("update code_counter_check set incarnation = current_incarnation()").update();
  }

  private IdGenerator generator(Strategy strategy) {
    return new IdGenerator(
        new CodeSettings(strategy),
        new BlockCounter(jdbc, clock, new SimpleMeterRegistry()),
        new Taken(
            candidates -> {
              checks++;
              return candidates.stream().filter(stored::contains).collect(Collectors.toSet());
            }),
        meters);
  }

  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();

  private record Taken(Function<Collection<String>, Set<String>> among) implements TakenCodes {
    @Override
    public Set<String> takenAmong(Collection<String> candidates) {
      return among.apply(candidates);
    }

    @Override
    public Set<String> takenOn(int domainId, Collection<String> candidates) {
      return among.apply(candidates);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "BASE62, [0-9a-zA-Z]{4}",
    "LOWERCASE, [0-9a-z]{4}",
    "UNAMBIGUOUS, [2-9a-hjkmnp-z]{4}"
  })
  void drawsCleanCodesOfAStyle(Alphabet alphabet, String pattern) {
    IdGenerator ids = generator(Strategy.COUNTER);
    for (int i = 0; i < 30_000; i++) {
      stored.add(ids.nextIn(new CodeStyle(4, alphabet), 1, 0));
    }
    assertThat(stored)
        .hasSize(30_000)
        .allMatch(Pattern.compile(pattern).asMatchPredicate())
        .noneMatch(Pattern.compile("(?i)[a4][s5][s5]|f[a4]g|[s5][e3]x").asPredicate());
    assertThat(meters.counter("enlace.codes.lengthened").count()).isZero();
  }

  @Test
  void aCrowdedLengthGrowsByOne() {
    var ids =
        new IdGenerator(
            new CodeSettings(Strategy.COUNTER),
            new BlockCounter(jdbc, clock, meters),
            new Taken(
                codes ->
                    codes.stream()
                        .filter(code -> code.length() == 4 && code.charAt(0) != 'a')
                        .collect(Collectors.toSet())),
            meters);
    assertThat(ids.nextIn(new CodeStyle(4, Alphabet.LOWERCASE), 1, 0)).hasSize(5);
    assertThat(meters.counter("enlace.codes.lengthened").count()).isEqualTo(1);
  }

  @Test
  void theCounterPassesOverAnObscenity() {
    long word =
        Stream.of("fuck".split(""))
            .mapToLong(letter -> Long.parseLong(letter, 36))
            .reduce(0, (sum, digit) -> 62 * sum + digit);
    setCounter(word - 1);
    IdGenerator ids = generator(Strategy.COUNTER);
    assertThat(List.of(ids.next(URL, 0), ids.next(URL, 0))).containsExactly("100fucj", "100fucl");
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
            new BlockCounter(jdbc, clock, new SimpleMeterRegistry()) {
              @Override
              Optional<LongStream> reserve(int blocks) {
                return super.reserve(1);
              }
            },
            new Taken(HashSet::new),
            meters);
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
    clock.advance(Duration.ofDays(36_525));
    setCounter(Base62.decode("console") - Base62.FIRST_OF_SEVEN);
    assertThat(generator(Strategy.COUNTER).next(URL, 0)).isEqualTo("consolf");
  }

  @Test
  void goesOnAtRandomWhenTheCounterHasRunOut() {
    clock.advance(Duration.ofDays(365_250));
    setCounter(Base62.COUNT_OF_SEVEN - BlockCounter.BLOCK);
    List<String> codes = take(2 * BlockCounter.BLOCK);
    assertThat(codes.get(BlockCounter.BLOCK - 1)).isEqualTo("ZZZZZZZ");
    assertThat(codes).doesNotHaveDuplicates().allMatch(code -> code.length() == 7);
  }

  @Test
  void noReturnToAnEarlierStateGivesACodeAgainWhateverCameBetween() {
    var random = new Random(7);
    var given = new ArrayList<String>();
    var states = new ArrayList<>(List.of(1L));
    for (int run = 0; run < 40; run++) {
      given.addAll(take(random.nextInt(5000)));
      states.add(counter());
      clock.advance(Duration.ofSeconds(2 + random.nextInt(4)));
      setCounter(states.get(random.nextInt(states.size())));
      beginIncarnation();
    }
    assertThat(new HashSet<>(given)).hasSameSizeAs(given);
  }

  @Test
  void dailyRestartsForACenturyLeaveMostOfTheCodes() {
    long afterDailyRestarts = 0;
    for (int day = 0; day < 100; day++) {
      clock.advance(Duration.ofDays(1));
      beginIncarnation();
      take(1);
      afterDailyRestarts = counter();
    }
    setCounter(1);
    beginIncarnation();
    take(1);
    assertThat(counter()).as("as after one restart").isEqualTo(afterDailyRestarts);
    clock.advance(Duration.ofDays(36_525));
    beginIncarnation();
    String code = take(1).get(0);
    assertThat(code).isEqualTo(Base62.sevenDigits(counter()));
    assertThat(counter()).isLessThan(Base62.COUNT_OF_SEVEN * 2 / 3);
  }

  private List<String> take(int count) {
    IdGenerator ids = generator(Strategy.COUNTER);
    return IntStream.range(0, count).mapToObj(i -> ids.next(URL, 0)).toList();
  }

  private static long counter() {
    return jdbc.sql("select last_value from code_counter").query(Long.class).single();
  }

  private static void beginIncarnation() {
    jdbc.sql("update code_counter_check set incarnation = 'an earlier one'").update();
  }
}
